"""A chapter's quiz, on a phone's screen."""

from playwright.sync_api import expect

from tools.chapters import CHAPTERS, HTML, read
from tools.notebooks.quiz import questions

PAGE = "book/02-dual-perceptron.html"
QUIZ = questions(read(CHAPTERS[2]))


def places(question):
    """That of the right option, and that of a wrong one."""
    marks = [option.is_right for option in question.options]
    return marks.index(True), marks.index(False)


def choose(page, question, place):
    box = page.locator(f"#{question.label}")
    box.get_by_role("radio").nth(place).tap()
    box.get_by_role("button", name="Check").tap()
    return box


def test_a_quiz_works_in_a_book_that_is_opened_from_disk(browser):
    with browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True) as page:
        page.goto((HTML / PAGE).as_uri())
        score = page.locator(".quiz-score")
        assert page.locator(".reason:visible").count() == 0
        right, wrong = places(QUIZ[0])
        box = choose(page, QUIZ[0], wrong)
        expect(box.locator(".reason:visible")).to_contain_text(["✗"])
        expect(box.locator(".reason:visible a").first).to_be_visible()
        expect(score).to_contain_text(f"Solved: 0 of {len(QUIZ)}.")

        page.reload()  # which must not give the first try back
        choose(page, QUIZ[0], right)
        expect(box.locator(".reason:visible")).to_have_count(4)
        for question in QUIZ[1:]:
            choose(page, question, places(question)[0])
        count = len(QUIZ)
        expect(score).to_contain_text(f"{count} of {count}. At the first try: {count - 1}.")

        page.goto((HTML / "book/progress.html").as_uri())
        expect(page.locator(".progress-question.is-solved")).to_have_count(count)
        page.go_back()
        score.get_by_role("button").tap()
        expect(score).to_contain_text("Solved: 0")
        assert page.locator(".reason:visible").count() == 0


def test_the_keyboard_answers_a_question(page):
    page.goto(PAGE)
    box = page.locator(f"#{QUIZ[0].label}")
    box.get_by_role("button").press("Enter")
    expect(box.get_by_role("status")).to_have_text("Choose an answer first.")
    box.get_by_role("radio").first.press("Space")
    for _ in range(places(QUIZ[0])[0] + 4):  # once round, to show that looking is no try
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(box.get_by_role("status")).to_contain_text("Right")
    expect(page.locator(".quiz-score")).to_contain_text("At the first try: 1.")
