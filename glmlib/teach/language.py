"""The language in which exercises are judged. Code, checks and figures stay in English."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from gettext import NullTranslations, translation
from pathlib import Path

ENGLISH = "en"
LANGUAGES = (ENGLISH, "zh")
LOCALE = Path(__file__).with_name("locale")

_current = ENGLISH


def use_language(code: str) -> None:
    """From now on give verdicts and hints in English (``"en"``) or in Chinese (``"zh"``)."""
    global _current
    if code not in LANGUAGES:
        raise ValueError(f"There is no language {code!r}. Give one of: {', '.join(LANGUAGES)}.")
    _current = code


@contextmanager
def in_english() -> Iterator[None]:
    earlier = _current
    use_language(ENGLISH)
    try:
        yield
    finally:
        use_language(earlier)


def language() -> str:
    return _current


def gettext(message: str) -> str:
    """The message in the current language, or as it is if it has no translation."""
    return _catalogue(_current).gettext(message) if message else ""  # "" would give the header


@cache
def _catalogue(code: str) -> NullTranslations:
    return translation("glmlib", LOCALE, [code], fallback=True)
