"""The notebooks behind the download buttons."""

import pytest

from tools.chapters import CHAPTERS, HTML, read
from tools.notebooks.plain_markdown import numbers
from tools.website.html_to_text import parse_page


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_download_is_plain_and_is_numbered_as_its_page(path):
    page = parse_page(HTML / "book" / f"{path.stem}.html")
    download = read(HTML / "book" / page.select_one("a.btn-download-source-button")["href"])
    assert "install glmlib" in download.cells[0].source
    assert not any(":::" in cell.source for cell in download.cells)
    for label, name in numbers(read(path), int(path.name[:2])).items():
        shown = page.select_one(f"#equation-{label} .eqno, #{label} .caption-number")
        assert shown.get_text().strip("#✓ ") == name
