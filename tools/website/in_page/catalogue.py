"""This package's own messages. Their translations are put beside it only when it is published."""

from gettext import translation
from pathlib import Path

from glmlib.teach.language import language

CATALOGUE = "in-page"
LOCALE = Path(__file__).with_name("locale")


def gettext(message: str) -> str:
    return translation(CATALOGUE, LOCALE, [language()], fallback=True).gettext(message)
