"""The exported quizzes, read back by gift-pegjs. It needs node_modules, and no browser."""

import json
import re
import subprocess

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from tools.chapters import CHAPTERS, ROOT, read
from tools.notebooks.quiz import questions
from tools.teachers.quizzes import main

READER = """
const text = require("node:fs").readFileSync(process.argv[1], "utf8");
console.log(JSON.stringify(require("gift-pegjs").parse(text)));
"""
QUESTION = """::::{{admonition}} Question 1
:class: quiz
:name: quiz-odd

{text}

1. {option}
2. No.

:::{{admonition}} Reasons
:class: dropdown

1. ✗ {option}
2. ✓ Yes.
:::
::::"""


def exported(folder, *chapters):
    file = folder / "quizzes.txt"
    main([*chapters, "--output", str(file)])
    return json.loads(subprocess.check_output(["node", "-e", READER, file], cwd=ROOT))


def shown(field):
    assert field["format"] == "html"
    return BeautifulSoup(field["text"], "html.parser").text


def expected(markdown):
    """What a student should see, worked out with no Markdown parser."""
    parts = re.sub(r"\[([^\[\]]+)\]\(#[\w-]+\)", r"\1", markdown).split("$")
    parts[0::2] = [prose.replace("*", "") for prose in parts[0::2]]
    parts[1::2] = [rf"\({latex}\)" for latex in parts[1::2]]
    return "".join(parts)


@pytest.fixture
def own_chapter(tmp_path, monkeypatch):
    """Makes a chapter of one question, or of none, the only chapter."""
    path = tmp_path / "19-own.ipynb"
    monkeypatch.setattr("tools.chapters.CHAPTERS", [path])

    def write(**fields):
        quiz = [QUESTION.format(**fields)] if fields else []
        cells = [new_markdown_cell(source, metadata={"tags": ["quiz"]}) for source in quiz]
        nbformat.write(new_notebook(cells=[new_markdown_cell("# Own"), *cells]), path)

    return write


def test_every_question_is_read_back_exactly(tmp_path):
    entries = iter(exported(tmp_path))
    count = 0
    for path in CHAPTERS:
        assert next(entries) == {"type": "Category", "title": f"glmlib/{path.stem}"}
        for question in questions(read(path)):
            entry = next(entries)
            assert (entry["type"], entry["title"]) == ("MC", question.label)
            assert shown(entry["stem"]) == expected(question.text)
            assert [
                (shown(choice["text"]), choice["isCorrect"], shown(choice["feedback"]))
                for choice in entry["choices"]
            ] == [(expected(o.text), o.is_right, expected(o.reason)) for o in question.options]
            count += 1
    assert count == 95 and not list(entries)


def test_a_chapter_that_is_named_twice_is_written_once(tmp_path):
    titles = [each["title"] for each in exported(tmp_path, "7", "07") if each["type"] == "Category"]
    assert titles == ["glmlib/07-logistic-regression"]


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        (r"$\nabla \{a\} \\ b~c = \#d \: e$", r"\(\nabla \{a\} \\ b~c = \#d \: e\)"),
        ("%50% of a::b -> {c} #### // d", "%50% of a::b -&gt; {c} #### // d"),
        ("[plain] $a<b$ <b> &&058;", r"[plain] \(a&lt;b\) &lt;b&gt; &amp;&amp;058;"),
        (
            "**感知机** `w[0]` [*here*](#a)",
            "<strong>感知机</strong> <code>w[0]</code> <em>here</em>",
        ),
        ("[Li](https://example.org/#a)", '<a href="https://example.org/#a">Li</a>'),
    ],
)
def test_an_odd_text_survives(tmp_path, own_chapter, markdown, html):
    own_chapter(text=markdown, option=markdown)
    _, entry = exported(tmp_path, "19")
    wrong, right = entry["choices"]
    assert entry["stem"]["text"] == f"<p>{html}</p>"
    assert wrong["text"]["text"] == wrong["feedback"]["text"] == html
    assert (wrong["isCorrect"], wrong["weight"], right["isCorrect"]) == (False, None, True)


def test_a_question_may_have_paragraphs_and_a_display(tmp_path, own_chapter):
    own_chapter(text="Let\n\n$$\nx = 1\n$$ (eq-a)\n\nIs {eq}`eq-a` true?", option="Never.")
    lines = shown(exported(tmp_path, "19")[1]["stem"]).splitlines()
    assert lines[:4] == ["Let", r"\[", "x = 1", r"\tag{19.1} % (eq-a)"]
    assert lines[4:] == [r"\]Is (19.1) true?"]


@pytest.mark.parametrize(
    ("fields", "output", "message"),
    [
        ({}, "quiz.txt", "19-own.ipynb has no quiz"),
        ({"text": "![A line](a.png)", "option": "A."}, "quiz.txt", "cannot hold a picture"),
        ({"text": "Why?", "option": "A."}, "absent/quiz.txt", "cannot write"),
    ],
)
def test_a_fault_is_named(tmp_path, own_chapter, capsys, fields, output, message):
    own_chapter(**fields)
    with pytest.raises(SystemExit):
        main(["19", "--output", str(tmp_path / output)])
    assert message in capsys.readouterr().err
    assert not (tmp_path / output).exists()
