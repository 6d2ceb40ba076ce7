"""The words that the tools put before readers. `gettext` gives them in the current language.

No program decides anything by these words. A name in braces is filled in.
"""

from tools.translation import catalogues


def gettext(message: str) -> str:
    return catalogues.in_current_language(catalogues.TOOLS, catalogues.Passage(message))


# Written into the chapters by `python -m tools.execute`.
GRADES = {"routine": "routine", "moderate": "moderate", "hard": "hard"}
CAPTION = "**Figure.** {caption}"
SOLUTION_CAPTION = "The caption of the solution"
QUESTION = "Question {number}"
QUESTION_ANSWER = "Show the answer, and the reasons"

# Downloads, hand-outs and assignments, which are plain Markdown.
# Any other box goes by its directive's name.
BOXES = {"exercise": "Exercise", "prf:theorem": "Theorem", "prf:algorithm": "Algorithm"}
BOX_TITLE = "{name}: {title}"
SOLUTION_TO = "Solution to {exercise}"
PROOF = "*Proof.*"
FOLDED_SOLUTION = "The solution's code"
FOLDED_IMPORTS = "The imports"
FOLDED_CHECK = "A check"  # for one that does not start with a comment
FOLDED_DRAWING = "Drawing code"
FOLDED_CODE = "Folded code"
SETUP = (
    "**Before you run this notebook, install glmlib.** {install}, then restart the kernel. You "
    "need Python 3.14 or later. On your own computer you do this once. In Colab you do it in "
    "each session."
)
# Never by name alone: that would ask PyPI, where this project is not.
INSTALL_FROM_URL = 'Run `%pip install "glmlib[teach] @ git+{url}"` in a cell'
INSTALL_FROM_FOLDER = (
    "Get a copy of the course's repository from your teacher, and run "
    '`%pip install "path/to/that/folder[teach]"` in a cell'
)
YOUR_ANSWER = "*Your answer: double-click here, and write it.*"
YOUR_CODE = "Your code, if this exercise needs any."
ASSIGNMENT_TITLE = "Chapter {number}: {title}"
ASSIGNMENT_INSTRUCTIONS = (
    "Replace each YOUR CODE HERE and YOUR ANSWER HERE. Write the functions with NumPy alone. They "
    "are marked on other data too. Where you type an answer, show your working in the cell above. "
    "Equations have the book's numbers. "
    "Run any experiment in the chapter's own notebook, and report it here."
)
TESTED_LATER = "This part is tested only after you hand in."

# The chapters' web pages.
HOW_TO_RUN = (
    "To have your code checked, open this chapter as a notebook, fill in this cell and run it. "
    "The download button is at the top of the chapter's web page."
)
HOW_TO_ANSWER = "To have your answer checked, open this chapter as a notebook, and type it there."
MAY_USE = "You may use"
THEOREM_TITLE = " ({title})"
PROOF_OPENING = "Proof. "  # as sphinx-proof writes it
SOLUTION = "Solution"
SHOW_CODE = "Show code"
HIDE_CODE = "Hide code"
SHOW_SOLUTION = "Show solution code"
HIDE_SOLUTION = "Hide solution code"
SHOW_CHECK = "Show the check"
HIDE_CHECK = "Hide the check"
SHOW_IMPORTS = "Show the imports"
HIDE_IMPORTS = "Hide the imports"
CHECKS = "Checks"
CHECKED = "Checked as printed: {name}"
LICENCES = "Licences of the software on this site"
# Only a translation shows these three.
TRANSLATED_BY = (
    "A language model translated this edition from the English, and no person has checked it. "
    "The code and the equations are those of the English edition."
)
API = "API reference"
API_IN_ENGLISH = "This page is made from the library's docstrings, and is in English."
DOWNLOAD_BOOK = "Download the whole book"

# The page of progress.
PROGRESS_KINDS = {"question": "Quiz", "exercise": "Exercises"}

# The page of rubrics.
RUBRICS_OF = "Chapter {number}"

# The slides.
SLIDES = "Slides"
OPEN_SLIDES = "Open the lecture slides"
CHAPTER_LINK = "Read chapter {number}"
STOP_HERE = "Stop here. The next lecture starts on the next slide."
FROM_MINUTE = "From minute {minute}."
MINUTES = "{minutes} min. "

# The index of equations.
EQUATION_COUNTS = "Of the {total} displayed equations, {run} are run as printed."
CHAPTERS = "Chapters:"
SEE_CHECK = "✓ See the check"
SEE_CHECK_ON_PAPER = "✓"
GIVEN = "Given:"
QUOTED = "Quoted, and not checked: {source}"
NOT_RUN = "Not run: {reason}"

# The PDF, and the quiz's reasons in it.
CONTENTS = "Contents"
REASONS_FOR = "{question}: why each is right or wrong"

# One frame of a moving figure, in the PDF.
STILL = "Still."
NUMBERED_STILL = "Still {number}"
STILL_READOUT = "The figure moves on the web. In this frame: {readout}"

# A graded class: the assignment, the feedback and the marks sheet.
TYPE_STUDENT = "Type your student number, or else your name, between the quotation marks."
RUN_FOR_NUMBERS = "Run this cell to see your own numbers. Three significant digits are enough."
IN_TERMS_OF = "{title}, in terms of {symbols}"
AT_OWN_NUMBERS = "{title}: its value at your own numbers"
SCORE = "Points: {score:g} of {most:g}."
NOT_YET_MARKED = "This answer is not marked yet."
NO_MARK = "This submission has no mark."
MARKER_COMMENT = "Comment: {comment}"
TIME_LIMIT = "This ran past the time limit, and was stopped."
SHEET_START = ("Name", "Number on the platform", "Typed in the notebook")
SHEET_POINTS = "{title} ({most:g})"
SHEET_TOTAL = "Total"
SHEET_END = ("Still to mark by hand", "Problem", "ID in nbgrader and in feedback")
NO_NOTEBOOK = "No notebook of this assignment is among: {files}."
NO_FILES = "The folder holds no file."
FILE_TOO_LARGE = "{file} is larger than {limit} MB."
FILE_UNREADABLE = "{file} cannot be read as a notebook."
NOTEBOOKS_DIFFER = "These notebooks have different answers: {files}. Keep one."
KERNEL_DIED = "The code stopped Python, or nbgrader could not run it. See nbgrader.log."
TIMED_OUT = "Past the time limit: {exercises}."
SAME_STUDENT = "The same STUDENT is typed by: {others}."
NO_STUDENT = "STUDENT is empty, so the answers at own numbers earn nothing."
CHANGED_SINCE_MARKED = "Changed since you marked it by hand: {exercises}."
