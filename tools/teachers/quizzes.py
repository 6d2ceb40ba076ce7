"""Write the quizzes in GIFT, the format that Moodle imports into a question bank."""

import argparse
import re
from html import escape
from pathlib import Path
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from glmlib.teach.language import use_language
from tools.chapters import CHAPTERS, ChapterError, chapter_path
from tools.notebooks.plain_markdown import Converter, numbers
from tools.notebooks.quiz import Question, questions
from tools.translation import edition

TOP_CATEGORY = "glmlib"
# Moodle reads \\ as one backslash. A single one would turn LaTeX's \nabla into a new line.
SPECIAL = re.compile(r"[\\~=#{}:]")
# What Moodle's MathJax filter looks for, by the kind of token.
DELIMITERS = {"math_inline": (r"\(", r"\)"), "math_block": (r"\[", r"\]")}
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin)


def as_html(tokens: list[Token]) -> str:
    return MARKDOWN.renderer.render(_for_moodle(tokens), MARKDOWN.options, {}).strip()


def _for_moodle(tokens: list[Token]) -> list[Token]:
    """With formulas for MathJax, and only the words of each link into the book."""
    kept = []
    is_link_to_book = False
    for token in tokens:
        if token.type == "image":
            raise ChapterError("A GIFT file cannot hold a picture.")
        if token.type == "link_open":
            is_link_to_book = not urlsplit(str(token.attrs["href"])).scheme
        if token.type in DELIMITERS:
            opening, closing = DELIMITERS[token.type]
            formula = opening + escape(token.content, quote=False) + closing
            kept.append(Token("html_inline", "", 0, content=formula))
        elif not (is_link_to_book and token.type in ("link_open", "link_close")):
            kept.append(token.copy(children=_for_moodle(token.children or [])))
    return kept


def escaped(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", text).replace("\n", r"\n")


def gift_question(question: Question, converter: Converter) -> str:
    # Each text names its format, so that a % or a [ at its start is not read as GIFT.
    def line(markdown: str) -> str:
        return "[html]" + escaped(as_html(MARKDOWN.parseInline(converter.convert(markdown))))

    text = escaped(as_html(MARKDOWN.parse(converter.convert(question.text))))
    options = [
        f"{'=' if option.is_right else '~'}{line(option.text)}#{line(option.reason)}"
        for option in question.options
    ]
    return "\n".join([f"::{escaped(question.label)}::[html]{text}{{", *options, "}"])


def gift_questions(path: Path) -> list[str]:
    chapter = edition.notebook(path)
    converter = Converter(numbers(chapter, int(path.name[:2])))
    return [gift_question(question, converter) for question in questions(chapter)]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m tools.quizzes", description=__doc__)
    parser.add_argument("chapters", nargs="*", type=chapter_path, help="numbers; default: all")
    parser.add_argument("--output", type=Path, required=True, metavar="FILE")
    edition.add_language_option(parser)
    options = parser.parse_args(arguments)
    use_language(options.language)
    entries = []
    count = 0
    for path in dict.fromkeys(options.chapters or CHAPTERS):
        try:
            quiz = gift_questions(path)
        except ChapterError as error:
            parser.error(f"in {path.name}:\n{error}")
        if quiz:
            entries += [f"$CATEGORY: {TOP_CATEGORY}/{path.stem}", *quiz]
            count += len(quiz)
        elif options.chapters:
            parser.error(f"{path.name} has no quiz")
    try:
        options.output.write_text("\n\n".join(entries) + "\n", "utf-8")
    except OSError as error:
        parser.error(f"cannot write {options.output}: {error.strerror}")
    print(f"Wrote {count} questions to {options.output}")
