"""The marks sheet. It is no CSV file, from which a spreadsheet would guess what a name is."""

from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment

from tools import words
from tools.teachers.grading.reading import encodable
from tools.teachers.grading.release import Release
from tools.teachers.grading.results import Result
from tools.words import gettext

COLUMN_WIDTH = 22  # characters


def write_sheet(results: list[Result], release: Release, path: Path) -> None:
    titled = [(release.title(label), most) for label, most in release.most.items()]
    titled.append((gettext(words.SHEET_TOTAL), sum(release.most.values())))
    marks = [gettext(words.SHEET_POINTS).format(title=title, most=most) for title, most in titled]
    headings: list[str | float] = [
        *map(gettext, words.SHEET_START),
        *marks,
        *map(gettext, words.SHEET_END),
    ]
    rows = [headings, *(_row(result, release) for result in results)]
    book = Workbook()
    sheet = book.worksheets[0]
    for r, row in enumerate(rows, 1):
        for c, entry in enumerate(row, 1):
            cell = sheet.cell(r, c)
            if not isinstance(entry, str):
                cell.value = entry
            elif entry:
                cell.value = ILLEGAL_CHARACTERS_RE.sub("?", encodable(entry))
                # Text as it is stored, and still text after the teacher edits the cell.
                cell.data_type, cell.number_format, cell.quotePrefix = "s", "@", True
    for cell in sheet[1]:
        cell.alignment = Alignment(wrap_text=True, vertical="top")
        sheet.column_dimensions[cell.column_letter].width = COLUMN_WIDTH
    sheet.freeze_panes = "B2"
    book.save(path)


def _row(result: Result, release: Release) -> list[str | float]:
    who = result.submission
    scores = [*map(result.score, release.most), result.score()]
    marks: list[str | float] = ["" if result.failure else score for score in scores]
    unmarked = "; ".join(release.title(each) for each in release.most if each in result.unmarked)
    return [who.name, who.number, result.student, *marks, unmarked, result.problem, who.id]
