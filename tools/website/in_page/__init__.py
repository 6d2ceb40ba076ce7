"""The Python that runs in the reader's browser, where there is NumPy but no SciPy.

Each of `code_check`, `typed_answers` and `playground` has a function ``respond``, which
book/_static/python-worker.js calls. They import each other relatively, since only this package
is published with glmlib.
"""

import json
from importlib import import_module

from glmlib.teach.language import use_language


def call(module: str, arguments: str, language: str) -> str:
    """The arguments and the result are JSON."""
    use_language(language)  # before the import, which translates the playground's sentences
    respond = import_module(f".{module}", __name__).respond
    return json.dumps(respond(**json.loads(arguments)), allow_nan=False)
