"""What is known of one student after marking."""

from dataclasses import dataclass, field

from nbformat import NotebookNode

from tools.teachers.grading.release import label_of
from tools.teachers.grading.submissions import Submission

DECIMALS = 2  # of a mark as it is shown


@dataclass
class Result:
    submission: Submission
    student: str = ""  # as typed in the notebook
    failure: str = ""  # why there is no mark. The student reads it too
    notes: list[str] = field(default_factory=list)  # for the teacher alone
    notebook: NotebookNode | None = None  # as nbgrader ran it
    scores: dict[str, float | None] = field(default_factory=dict)  # by cell; None awaits a marker
    comments: dict[str, str] = field(default_factory=dict)

    @property
    def problem(self) -> str:
        return " ".join(filter(None, [self.failure, *self.notes]))

    @property
    def unmarked(self) -> list[str]:
        return [label_of(name) for name, score in self.scores.items() if score is None]

    def score(self, label: str = "") -> float:
        """Of one exercise, or the sum of them all as they are shown."""
        if not label:
            return round(sum(map(self.score, {*map(label_of, self.scores)})), DECIMALS)
        scores = (score or 0 for name, score in self.scores.items() if label_of(name) == label)
        return round(sum(scores), DECIMALS)
