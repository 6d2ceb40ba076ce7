"""Keep a solution's output folded in Jupyter, which unfolds a cell's output whenever it runs."""

import html
from typing import Any

from glmlib.teach.language import gettext

# jupyterlab-myst hides the triangle that would show this to be a button.
SUMMARY = '<summary style="cursor: pointer"><u>{}</u></summary>'


def fold_answer() -> None:
    """Put the rest of this cell's output in a closed box, if a person is running the notebook."""
    from IPython import get_ipython  # not above: the exercises run without IPython
    from IPython.display import display
    from IPython.utils.capture import capture_output

    shell = get_ipython()
    # Only a front end with a keyboard allows input. The book and nbval get the plain output.
    if not getattr(shell, "parent_header", {}).get("content", {}).get("allow_stdin"):
        return
    capture = capture_output(stderr=False)
    captured = capture.__enter__()

    def finish(_: Any) -> None:
        shell.events.unregister("post_run_cell", finish)
        capture.__exit__(None, None, None)
        bundles = [*(output.data for output in captured.outputs), {"text/plain": captured.stdout}]
        inside = "".join(map(_as_html, bundles))
        summary = SUMMARY.format(gettext("Show the output of the solution"))
        display({"text/html": f"<details>{summary}{inside}</details>"}, raw=True)

    shell.events.register("post_run_cell", finish)


def _as_html(bundle: dict[str, Any]) -> str:
    if "text/html" in bundle:
        return bundle["text/html"]
    if "image/png" in bundle:
        picture = f"data:image/png;base64,{bundle['image/png']}"
        alt = gettext("The figure of the solution")
        return f'<img src="{picture}" alt="{alt}" style="max-width: 100%">'
    text = bundle.get("text/markdown") or bundle.get("text/plain", "")
    code = text.removeprefix("```python\n").removesuffix("```")
    return f"<pre>{html.escape(code)}</pre>"
