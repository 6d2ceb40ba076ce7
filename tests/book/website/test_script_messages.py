"""Each message of the pages' scripts reaches its catalogue."""

import re

import pytest

from tools.chapters import ROOT
from tools.translation import catalogues
from tools.translation.messages import marked

SCRIPTS = sorted([*ROOT.glob("book/_static/**/*.js"), *ROOT.glob("tools/website/**/*.js")])
CALL = re.compile(r"(?<!function )\bgettext\(")
MARKUP = re.compile(r'[<>&"]')


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.name)
def test_babel_finds_every_call(path):
    """It misses one between quotes in a template literal, or among another call's fields."""
    assert len(list(marked([path]))) == len(CALL.findall(path.read_text("utf-8")))


def test_no_message_holds_markup():
    """Some are put into HTML as they are."""
    for passage, chinese in catalogues.finished("scripts").items():
        assert not MARKUP.search(passage.english + chinese), passage.english
