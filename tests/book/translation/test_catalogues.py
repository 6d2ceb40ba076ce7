"""Every catalogue, against the English as it now stands."""

import re

import pytest

from tools.translation import catalogues
from tools.translation.__main__ import described
from tools.translation.catalogues import FOLDER, LIBRARY, name_of, path_of
from tools.translation.fidelity import message_faults, passage_faults
from tools.translation.sources import may_add, pages, sources

SOURCES = sources()
PAGES = {name_of(path): path for path in pages()}
ENGLISH_SENTENCE = re.compile(r"(\b[a-z]{2,}[ ,]+){8}")
ALWAYS_ENGLISH = re.compile(r'`.*?`|\$.*?\$|（.*?）|“.*?”|".*?"')  # code, formulas and quotations


@pytest.mark.parametrize("name", SOURCES)
def test_each_passage_is_translated_and_nothing_else_is(name):
    passages = SOURCES[name]()
    stale = [described(name, each) for each in catalogues.stale(name, passages)]
    assert not stale, "\n".join(["docs/translating.md says what to do about:", *stale])
    unused = catalogues.entries(name).keys() - set(passages)
    assert not unused, f"Run `python -m tools.translation --update {name}`."


@pytest.mark.parametrize("name", SOURCES)
def test_each_translation_keeps_what_it_must(name):
    free = may_add(PAGES[name]) if name in PAGES else set()
    faults = []
    for (english, context), chinese in catalogues.finished(name).items():
        if name in PAGES:
            found = passage_faults(english, chinese, may_add=context in free)
        else:
            found = message_faults(english, chinese)
        if "$$" in chinese or ENGLISH_SENTENCE.search(ALWAYS_ENGLISH.sub("", chinese)):
            found.append("it holds a display, or a sentence of English")
        faults += [f"{fault}, in: {chinese}" for fault in found]
    assert not faults, "\n".join(faults)


def test_each_catalogue_has_a_source():
    assert set(FOLDER.rglob("*.po")) == set(map(path_of, SOURCES.keys() - {LIBRARY}))


def test_the_compiled_catalogue_is_up_to_date():
    stored = path_of(LIBRARY).with_suffix(".mo").read_bytes()
    assert stored == catalogues.compiled(LIBRARY), "Run `python -m tools.translation --update`."
