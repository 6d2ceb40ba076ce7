import pytest

from glmlib.teach.language import ENGLISH, use_language


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    use_language(ENGLISH)
