"""Put what a student's code prints under a heading that says which case it came from."""

import io
import sys
from contextlib import redirect_stdout

from glmlib.teach.language import gettext

MOST_PRINTED = 2000  # characters in one case, so that a loop cannot bury the later ones


class HeadedOutput(io.TextIOBase):
    """Passes text on at once, so that none is lost if the code has to be stopped."""

    def __init__(self, heading: str) -> None:
        self.target = sys.stdout
        self.heading = heading
        # Not in `write`, where a call of glmlib would be taken for the student's.
        self.more = gettext("... and more.")
        self.count = 0
        self.is_mid_line = False

    def write(self, text: str) -> int:
        room = MOST_PRINTED - self.count
        if text and room >= 0:
            shown = text if len(text) <= room else f"{text[:room]}\n{self.more}\n"
            self.target.write(shown if self.count else f"{self.heading}\n{shown}")
            self.is_mid_line = not shown.endswith("\n")
        self.count += len(text)
        return len(text)

    def __enter__(self) -> HeadedOutput:
        self.redirection = redirect_stdout(self)
        return self.redirection.__enter__()

    def __exit__(self, *_: object) -> None:
        self.redirection.__exit__(None, None, None)
        if self.is_mid_line:
            self.target.write("\n")
