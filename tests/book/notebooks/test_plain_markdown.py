"""The converter reads MyST as the build does, and changes nothing else."""

import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from tools.chapters import ChapterError
from tools.notebooks.plain_markdown import Converter, numbers

NESTED = """::::{exercise} Sums
:label: ex-a

Use {prf:ref}`thm-a`.

:::{prf:theorem} A bound
:label: thm-a

$$
x = 1
$$ (eq-a)
:::

Then {eq}`eq-a`.
::::"""
NESTED_AS_PLAIN = r"""### Exercise 3.1: Sums

Use Theorem 3.1.

***

**Theorem 3.1: A bound**

$$
x = 1
\tag{3.1} % (eq-a)
$$

***

Then (3.1)."""


@pytest.fixture(autouse=True)
def no_repository(monkeypatch):
    monkeypatch.delenv("BOOK_REPOSITORY", raising=False)


def plain(text):
    """The text, converted in a chapter that has NESTED's labels."""
    chapter = new_notebook(cells=[*map(new_markdown_cell, dict.fromkeys([NESTED, text]))])
    return Converter(numbers(chapter, 3), beside=["here.md"]).convert(text)


def test_a_box_inside_a_box_is_converted_and_numbered():
    assert plain(NESTED) == NESTED_AS_PLAIN


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (
            "::::{prf:proof}\n:::{note}\nSo.\n:::\n::::",
            "*Proof.*\n\n***\n\n**Note**\n\nSo.\n\n***\n\n∎",
        ),
        (
            "```{admonition} Hint\n:class: tip dropdown\nSo.\n```",
            "<details>\n<summary>Hint</summary>\n\nSo.\n\n</details>",
        ),
        (
            "1. So\n\n   $$\n   % y\n   y = 2\n   $$ (eq-b)\n2. On",
            "1. So\n\n   $$\n   % y\n   y = 2\n   \\tag{3.2} % (eq-b)\n   $$\n2. On",
        ),
        (
            ":::{prf:theorem}\nA.\n:::\n\n:::{prf:theorem}\n:label: thm-b\nB.\n:::",
            "***\n\n**Theorem**\n\nA.\n\n***\n\n***\n\n**Theorem 3.3**\n\nB.\n\n***",
        ),
        ("| a | b |\n|-|-|\n| {eq}`eq-a` | [x](far.md) |", "| a | b |\n|-|-|\n| (3.1) | x |"),
        ("> See [$x[0]$ in {eq}`eq-a`](far.md#top)\n> now.", "> See $x[0]$ in (3.1)\n> now."),
        ("{ref}`the sums <ex-a>` and {math}`x`", "the sums and $x$"),
    ],
    ids=["box first", "backticks", "list", "unlabelled", "table", "link", "roles"],
)
def test_markup_is_converted_wherever_it_stands(typed, expected):
    assert plain(typed) == expected


@pytest.mark.parametrize(
    "typed",
    [
        "```markdown\n:::{note}\n$$\nx\n$$ (eq-z)\n:::\n```",
        "Type `` {eq}`eq-z` `` or `[x](far.md)`.",
        "$a[i](far.md)$, [x](here.md#top), [y](https://example.org/far.md)",
        "![[z](far.md)](a.png)",
    ],
)
def test_code_maths_and_working_links_stay_as_typed(typed):
    assert plain(typed) == typed


def test_a_label_from_another_page_is_named():
    with pytest.raises(ChapterError, match="the label eq-z"):
        plain("See {eq}`eq-z`.")


def test_an_algorithm_keeps_its_number_and_its_steps():
    steps = "**Input:** $x$.\n\n1. Start.\n2. Repeat:\n   1. Update by {eq}`eq-a`."
    box = f":::{{prf:algorithm}} Descent\n:label: alg-a\n\n{steps}\n:::"
    assert plain(box + "\n\nSee {prf:ref}`alg-a`.") == (
        f"***\n\n**Algorithm 3.1: Descent**\n\n{steps.replace('{eq}`eq-a`', '(3.1)')}\n\n***"
        "\n\nSee Algorithm 3.1."
    )


def test_the_aims_keep_their_title_and_lose_their_class():
    box = ":::{admonition} After this chapter you can\n:class: aims\n\n- derive it.\n:::"
    assert plain(box) == "***\n\n**After this chapter you can**\n\n- derive it.\n\n***"
