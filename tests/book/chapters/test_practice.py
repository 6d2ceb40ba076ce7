"""Each chapter has a quiz that gives nothing away, and exercises whose answers are typed."""

import re
from collections import Counter

import pytest
from myst_parser.mdit_to_docutils.base import default_slugify

from glmlib.teach.exercises.pencil import definition as pencil
from glmlib.teach.latex.tokens import tokenise
from tools.chapters import CHAPTERS, read
from tools.notebooks.cells import QUIZ, blanks_label, tags
from tools.notebooks.exercises import exercises, split
from tools.notebooks.quiz import questions
from tools.website.maths.katex import typeset
from tools.website.plain_maths import plain_maths

FORMULA = re.compile(r"\$\$(.+?)\$\$|\$(.+?)\$", re.DOTALL)
SECTION_LINK = re.compile(r"\]\(#([\w-]+)\)")
HEDGES = re.compile(r"\b(can|may|some|almost|about|usually|often|hardly|close to)\b", re.I)
ABSOLUTES = re.compile(r"\b(always|never|only|all|every|any|must|exactly)\b", re.I)
MOST_WORDS = 450  # in the questions and options of a quiz that takes five minutes


@pytest.fixture(params=CHAPTERS, ids=lambda path: path.stem)
def chapter(request):
    return read(request.param)


def plain(text):
    return FORMULA.sub(lambda found: plain_maths(found[2]), text)


def right_place(question):
    return [option.is_right for option in question.options].index(True)


def rank_by_length(question):
    """0 if the right option is the longest, and so on."""
    lengths = [len(plain(option.text)) for option in question.options]
    return sum(length > lengths[right_place(question)] for length in lengths)


def words_of(text):
    return set(re.findall(r"[^\W_]+", plain(text).lower()))


def shared_words(question, option):
    """How much of an option the others repeat, since wrong ones are often made from the right."""
    own = words_of(option.text)
    others = [words_of(each.text) for each in question.options if each is not option]
    return sum(len(own & other) / len(own | other) for other in others)


def echoed_words(question, option):
    return len(words_of(question.text) & words_of(option.text))


def caution(question, option):
    return len(HEDGES.findall(option.text)) - len(ABSOLUTES.findall(option.text))


def test_the_quiz_is_short(chapter):
    quiz = questions(chapter)
    assert 4 <= len(quiz) <= 6
    assert all(len(each.options) == 4 and each.label.startswith("quiz-") for each in quiz)
    texts = [text for each in quiz for text in [each.text, *(o.text for o in each.options)]]
    assert len(plain(" ".join(texts)).split()) <= MOST_WORDS


def test_each_reason_says_where_to_reread(chapter):
    prose = "\n".join(cell.source for cell in split(chapter)[0] if cell.cell_type == "markdown")
    titles = re.findall(r"^#{2,3} (.+)", prose, re.M)
    sections = {default_slugify(FORMULA.sub("", title)) for title in titles}
    for question in questions(chapter):
        for option in question.options:
            links = set(SECTION_LINK.findall(option.reason))
            assert links and links <= sections, f"{question.label}: {links} among {sections}"


def test_neither_place_nor_length_gives_a_quiz_away(chapter):
    quiz = questions(chapter)
    for clue in right_place, rank_by_length:
        assert max(Counter(map(clue, quiz)).values()) <= len(quiz) / 2, clue.__name__


@pytest.mark.parametrize("clue", [right_place, rank_by_length])
def test_no_rule_beats_chance_by_much_over_the_whole_book(clue):
    quiz = [question for path in CHAPTERS for question in questions(read(path))]
    assert len({question.label for question in quiz}) == len(quiz)
    assert max(Counter(map(clue, quiz)).values()) <= len(quiz) / 3


@pytest.mark.parametrize("clue", [shared_words, echoed_words, caution])
def test_guessing_by_wording_gets_at_most_a_third(clue):
    quiz = [question for path in CHAPTERS for question in questions(read(path))]
    score = 0
    for question in quiz:
        clues = [round(clue(question, option), 9) for option in question.options]
        score += (clues[right_place(question)] == max(clues)) / clues.count(max(clues))
    print(f"{clue.__name__}: {score:.1f} of {len(quiz)}")
    assert score <= len(quiz) / 3


def test_two_exercises_take_typed_answers(chapter):
    typed = [exercise for exercise in exercises(chapter) if exercise.blanks]
    assert len(typed) >= 2
    for exercise in typed:
        assert blanks_label(exercise.blanks) == exercise.label and not exercise.stub
        [output] = exercise.blanks.outputs
        assert "✓" not in output.text and "Parts right: 0 of" in output.text


def test_the_printed_solution_has_the_answer_that_is_marked_right(chapter):
    def spelt(latex):
        return f" {' '.join(tokenise(latex))} "

    for exercise in filter(lambda each: each.blanks, exercises(chapter)):
        text = "\n".join(cell.source for cell in exercise.solution if cell.cell_type == "markdown")
        printed = [spelt(display or inline) for display, inline in FORMULA.findall(text)]
        for blank in pencil.load(exercise.label).values():
            typeset(" ".join([blank.asked, *blank.symbols]), display=False)
            answer = spelt(f"= {blank.solution}")
            assert any(answer in each for each in printed), f"{exercise.label}: {blank.solution}"


def test_every_exercise_with_blanks_is_in_one_chapter():
    found = [blanks_label(cell) for path in CHAPTERS for cell in read(path).cells]
    assert sorted(filter(None, found)) == sorted(pencil.labels())


def test_the_quiz_stands_just_before_the_exercises(chapter):
    *_, last_question, _heading = split(chapter)[0]
    assert QUIZ in tags(last_question)
