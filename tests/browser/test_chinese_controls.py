"""The Chinese edition's exercises, quiz, progress and playground, with the English one's Python."""

import re

from editing import LABEL, PAGE, SOLUTION, Editor
from playwright.sync_api import expect

CHINESE_VERDICT = r"{mark} .*[\u4e00-\u9fff]"
PENCIL_PAGE, PENCIL_LABEL = "book/04-soft-margin.html", "ex-soft-units"


def verdict(mark):
    return re.compile(CHINESE_VERDICT.format(mark=mark))


def compose(page, letters):
    """Type letters that an input method has yet to turn into a word, and end them with Enter."""
    session = page.context.new_cdp_session(page)
    end = len(letters)
    session.send(
        "Input.imeSetComposition", {"text": letters, "selectionStart": end, "selectionEnd": end}
    )
    session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})


def test_code_is_judged_in_chinese_and_kept_for_the_english_page(page):
    page.goto(f"zh/{PAGE}")
    editor, solved = Editor(page), page.locator(f"#{LABEL}").get_by_label("已完成")
    editor.write(SOLUTION.replace("<= 0", "< 0"))
    editor.press("检查")
    expect(editor.result).to_contain_text(verdict("✗"))
    expect(solved).not_to_be_checked()

    editor.write(f"{SOLUTION}  # ")
    compose(page, "ganzhiji")
    page.keyboard.insert_text("感知机")
    editor.press("检查")
    expect(solved).to_be_checked()
    expect(editor.result).to_contain_text(verdict("✓"))

    page.goto(PAGE)
    Editor(page).expect_code(f"{SOLUTION}  # 感知机")
    expect(page.locator(f"#{LABEL}").get_by_label("Solved")).to_be_checked()


def test_a_typed_answer_is_judged_in_chinese_and_not_while_it_is_composed(page):
    page.goto(f"zh/{PENCIL_PAGE}")
    box = page.locator(f"#answer-{PENCIL_LABEL}")
    field, result = box.get_by_role("textbox"), box.get_by_role("status")
    field.fill("C/")
    compose(page, "a")
    page.keyboard.insert_text("a")
    field.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})  # as Safari ends a word
    assert (field.input_value(), result.text_content()) == ("C/a", "")

    field.press("Enter")
    expect(result).to_contain_text(verdict("✗"))
    page.keyboard.type("^2\n")
    expect(result).to_contain_text(verdict("✓"))
    expect(page.locator(f"#{PENCIL_LABEL}").get_by_label("已完成")).to_be_checked()


def test_the_quiz_and_the_progress_speak_chinese(page):
    page.goto(f"zh/{PAGE}")
    question = page.locator(".admonition.quiz").first
    question.locator("label:has(+ .reason.right)").tap()
    question.get_by_role("button", name="检查").tap()
    expect(question.get_by_role("status")).to_contain_text("回答正确")
    page.goto("zh/book/progress.html")
    expect(page.locator(".progress-total")).to_contain_text("已完成 1 道。")
    expect(page.get_by_role("link", name="测验题 1，已完成")).to_have_count(1)


def test_the_playground_speaks_chinese(page):
    page.goto("zh/book/playground.html#v=1&model=hard&points=1,1,1;-1,-1,2")
    form = page.get_by_role("form", name="实验台")
    expect(form.get_by_role("status")).to_contain_text("支持向量")
    assert not re.search("[a-z]{3}", form.inner_text().replace("softmax", ""))
