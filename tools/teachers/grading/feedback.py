"""One student's feedback, as a page in which all that a student or a marker wrote stays text."""

from collections.abc import Iterator
from html import escape

from nbformat import NotebookNode

from glmlib.teach.exercises.judge import WRONG
from glmlib.teach.failure import CheckFailed
from tools import words
from tools.teachers.grading.release import Release, is_answer, label_of, name_of, points
from tools.teachers.grading.results import Result
from tools.words import gettext

TIMEOUT_ERROR = "CellTimeoutError"  # nbgrader's name for it
HEAD = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<style>
body { font-family: sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #f4f4f4; padding: 0.5rem }
</style>"""


def page(result: Result, assignment: str, release: Release) -> str:
    title = f"{assignment}: {result.submission.name}"
    pieces = [("title", title), ("h1", title), *_pieces(result, release)]
    return "\n".join([HEAD, *(f"<{tag}>{escape(text)}</{tag}>" for tag, text in pieces if text)])


def _pieces(result: Result, release: Release) -> Iterator[tuple[str, str]]:
    if not result.notebook:
        yield "p", f"{gettext(words.NO_MARK)} {result.failure}"
        return
    yield "p", gettext(words.SCORE).format(score=result.score(), most=sum(release.most.values()))
    for label, most in release.most.items():
        yield "h2", release.title(label)
        yield "p", gettext(words.SCORE).format(score=result.score(label), most=most)
        for cell in result.notebook.cells:
            name = name_of(cell)
            if label_of(name) != label:
                continue
            if is_answer(cell) or name == f"{label}-typed":
                yield "pre", cell.source if cell.source != release.cells[name].source else ""
            yield "pre", "\n".join(dict.fromkeys(_outputs(cell)))
            if result.scores.get(name, 0) is None:
                yield "p", gettext(words.NOT_YET_MARKED)
            if comment := result.comments.get(name):
                yield "p", gettext(words.MARKER_COMMENT).format(comment=comment)


def _outputs(cell: NotebookNode) -> Iterator[str]:
    is_test = points(cell) and not is_answer(cell)
    for output in cell.get("outputs", []):
        match output:
            case {"text": text} if is_test:
                yield text.rstrip()
            case {"ename": name} if name in (TIMEOUT_ERROR, KeyboardInterrupt.__name__):
                yield f"{WRONG} {gettext(words.TIME_LIMIT)}"
            case {"ename": CheckFailed.__name__, "evalue": text}:
                yield f"{WRONG} {text}"
            case {"ename": "NotImplementedError"} if not is_test:
                pass  # the answer is blank
            case {"ename": name, "evalue": text}:
                # The message of a teacher's own hidden test may hold the answer.
                yield f"{WRONG} {name}" if is_test else f"{WRONG} {name}: {text}"
