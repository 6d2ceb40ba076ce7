"""Slips planted in a right translation, each of which must be found."""

import pytest

from tools.translation.fidelity import message_faults, passage_faults

ENGLISH = (
    "By {eq}`eq-a`, the **hinge loss** is 0.25 for `w` at $x \\ge 1$, and −3 in "
    "[chapter 4](04-soft-margin.ipynb#the-dual), as [Li (2019)](references.md) says."
)
CHINESE = (
    "由式 {eq}`eq-a`，`w` 在 $x \\ge 1$ 处的**合页损失**为 0.25，"
    "在[第 4 章](04-soft-margin.ipynb#the-dual)中为 −3，见 [Li (2019)](references.md)。"
)


def test_a_right_translation_has_no_fault():
    assert passage_faults(ENGLISH, CHINESE) == []


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        (r"\ge", r"\le", "formula"),
        ("处的", "处 $y$ 的", "formula y is not in the English"),
        ("0.25", "0.52", "number 0.25 is missing"),
        ("−3", "3", "number −3 is missing"),
        ("中为", "中 7 次为", "number 7 is not in the English"),
        ("#the-dual", "#the-primal", "link"),
        ("Li (2019)", "李航 (2019)", "link Li (2019) is missing"),
        ("eq-a", "eq-b", "label"),
        ("`w`", "`v`", "code w is missing"),
        ("合页损失", "折叶损失", "term “hinge loss”"),
        ("中为", "的感知器中为", "write 感知机"),
        ("损失**为", "损失，**为", "bold"),
        ("的**合页", "的 **合页", "stray space"),
        ("0.25，", "0.25,", "half-width"),
        ("为 0.25", "为0.25", "spaced"),
        ("由式", "- 由式", "one passage"),
        ("md)。", "md)。✓", "✓ too many"),
    ],
)
def test_a_slip_is_found(right, wrong, fault):
    assert CHINESE.count(right) == 1
    assert fault in "\n".join(passage_faults(ENGLISH, CHINESE.replace(right, wrong)))


def test_a_large_number_may_be_counted_in_ten_thousands():
    assert passage_faults("It takes 29 million steps.", "需要 2900 万步。") == []
    assert passage_faults("It takes 29 million steps.", "需要 290 万步。")


def test_a_message_keeps_its_fields():
    assert message_faults("{k} of {n}", "{n} 个中的第 {k} 个") == []
    assert message_faults("{k} of {n}", "{m} 个中的第 {k} 个")
