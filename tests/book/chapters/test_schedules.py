"""The schedules name only what the book has, and each week fits its hours."""

import re
from functools import cache

import pytest
from myst_parser.mdit_to_docutils.base import default_slugify

from tools.chapters import ROOT, chapter_path, read
from tools.notebooks.exercises import GRADE_SEPARATOR, exercises, split, statement

BOOK = ROOT / "book"
PAGE = (BOOK / "schedules.md").read_text("utf-8")
LAB_MINUTES = 90
MOST_LECTURES = 2
LONG_CHAPTERS = {3, 6, 9}  # each takes two lectures
CLOSING_SECTIONS = 4  # the summary, the further reading, the quiz and the exercises

NUMBER = r"\d+\.\d+"
EXERCISE = re.compile(rf"\*({NUMBER}) ([^*]+)\*")
SECTIONS = re.compile(rf"sections? ({NUMBER})(?: to ({NUMBER}))?")
CHAPTER_LINK = re.compile(r"\[chapter (\d+)\]\(([^)#]+)")
SAME_AS = re.compile(r"As \[week (\d+) of ten\]\(#([\w-]+)\)")
ASKS_FOR_PROOF = re.compile(r"\b(prove|show that)\b", re.I)


def under_headings(text, level):
    """The text below each heading of this level, as pairs of the heading and the text."""
    parts = re.split(rf"^{'#' * level} (.+)\n", text, flags=re.M)
    return list(zip(parts[1::2], parts[2::2], strict=True))


def items(week):
    return dict(re.findall(r"^- \*\*(\w+):\*\*(.*(?:\n  .*)*)", week, re.M))


SCHEDULES = {name: under_headings(text, 3) for name, text in under_headings(PAGE, 2)}
WEEKS = under_headings(PAGE, 3)
each_written_week = pytest.mark.parametrize(
    "week", [pytest.param(items(text), id=name) for name, text in WEEKS if not SAME_AS.search(text)]
)


@cache
def chapter(number):
    return read(chapter_path(number))


def markdown(cells):
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


@cache
def numbered_exercises(number):
    return {f"{number}.{k}": found for k, found in enumerate(exercises(chapter(number)), 1)}


def exercise(number):
    return numbered_exercises(number.partition(".")[0])[number]


@cache
def numbered_sections(number):
    """The text and code of each section that teaches."""
    lesson = "\n".join(cell.source for cell in split(chapter(number))[0]) + "\n"
    sections = under_headings(lesson, 2)[:-CLOSING_SECTIONS]
    return {f"{number}.{k}": text for k, (_, text) in enumerate(sections, 1)}


def set_in(text):
    return [number for number, _ in EXERCISE.findall(text)]


def chapters_in(text):
    return [int(number) for number, _ in CHAPTER_LINK.findall(text)]


def course(name):
    """The items of each week, with a link to another week followed."""
    for _, text in SCHEDULES[name]:
        if same := SAME_AS.search(text):
            heading, text = SCHEDULES["Ten weeks"][int(same[1]) - 1]
            assert default_slugify(heading) == same[2]
        yield items(text)


@pytest.mark.parametrize(("name", "length"), [("Ten weeks", 10), ("Fifteen weeks", 15)])
def test_a_schedule_has_its_weeks_in_order(name, length):
    numbers = [heading.partition(":")[0] for heading, _ in SCHEDULES[name]]
    assert numbers == [f"Week {k}" for k in range(1, length + 1)]


def test_each_week_has_its_own_anchor():
    assert len({default_slugify(heading) for heading, _ in WEEKS}) == len(WEEKS)


def test_each_exercise_has_its_title():
    for number, title in EXERCISE.findall(PAGE):
        assert statement(exercise(number).statement).title.rpartition(GRADE_SEPARATOR)[0] == title


def test_each_section_exists():
    for first, last in SECTIONS.findall(PAGE):
        assert {first, last or first} <= numbered_sections(first.partition(".")[0]).keys()


def test_no_number_escapes_these_tests():
    unread = SECTIONS.sub("", EXERCISE.sub("", PAGE))
    assert not re.findall(NUMBER, re.sub(rf"set `\w+` to {NUMBER}", "", unread))


def test_a_name_to_change_is_given_its_value_in_that_section():
    changes = re.findall(rf"in section ({NUMBER}), \w+ `(\w+)`", PAGE)
    assert len(changes) == PAGE.count("`") // 2
    for number, name in changes:
        section = numbered_sections(number.partition(".")[0])[number]
        assert re.search(rf"^(\w+, )*{name}(, \w+)* = ", section, re.M), name


def test_each_link_arrives():
    for number, file in CHAPTER_LINK.findall(PAGE):
        assert chapter_path(number).name == file
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGE):
        path = BOOK / (file or "schedules.md")
        text = markdown(read(path).cells) if path.suffix == ".ipynb" else path.read_text("utf-8")
        anchors = map(default_slugify, re.findall(r"^#+ (.+)", text, re.M))
        assert not anchor or anchor in anchors, (file, anchor)


@each_written_week
def test_a_lab_fills_its_time(week):
    tasks = week["Lab"].strip().splitlines()
    assert sum(int(re.match(r" *- (\d+) min: ", task)[1]) for task in tasks) == LAB_MINUTES


@each_written_week
def test_the_lectures_cover_the_reading_and_fit_the_week(week):
    lectures = int(re.match(r" (\d+)", week["Lectures"])[1])
    assert lectures <= MOST_LECTURES
    if chapters := chapters_in(week["Reading"]):
        assert lectures == sum(2 if number in LONG_CHAPTERS else 1 for number in chapters)
        assert chapters_in(week["Quiz"]) == chapters


@each_written_week
def test_a_homework_has_a_typed_answer_and_a_proof(week):
    homework = [exercise(number) for number in set_in(week["Homework"])]
    assert len(homework) in (3, 4)
    assert any(found.blanks for found in homework)
    assert any(ASKS_FOR_PROOF.search(found.statement.source) for found in homework)


@pytest.mark.parametrize("name", SCHEDULES)
def test_an_exercise_is_set_once_and_after_its_chapter(name):
    taught, done = set(), set()
    for week in course(name):
        taught.update(chapters_in(week["Reading"]))
        for number in set_in(week["Lab"] + week["Homework"]):
            assert int(number.partition(".")[0]) in taught, number
            assert number not in done
            done.add(number)


@pytest.mark.parametrize(
    ("name", "left_out"), [("Ten weeks", {6, 10, 11, 13}), ("Fifteen weeks", set())]
)
def test_a_course_takes_its_chapters_in_order_and_ends_with_the_project(name, left_out):
    weeks = list(course(name))
    taught = [number for week in weeks for number in chapters_in(week["Reading"])]
    assert taught == [number for number in range(15) if number not in left_out]
    assert "Project" in weeks[-1]
