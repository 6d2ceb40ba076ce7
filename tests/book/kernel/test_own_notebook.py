"""A check reads the notebook that is running, or says that it cannot."""

import json
import os
import subprocess
import sys
import time
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import pytest
from jupyter_client import BlockingKernelClient
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

CHECK = 'from glmlib.teach import check\ncheck.printed("eq-a", {"a": 2})'
HOLDS = "✓ The claim: holds as printed in the saved file\n"
PATIENCE = 120  # seconds


def save(path, latex, code=CHECK):
    display = new_markdown_cell(f"$$\n% the claim\n{latex}\n$$ (eq-a)")
    nbformat.write(new_notebook(cells=[display, new_code_cell(code)]), path)


def said(folder, setup="", name=None):
    environment = {key: value for key, value in os.environ.items() if key != "JPY_SESSION_NAME"}
    notebook = new_notebook(cells=[new_code_cell(setup), new_code_cell(CHECK)])
    client = NotebookClient(notebook, kernel_name="python3", allow_errors=True)
    client.execute(cwd=folder, env=environment | ({"JPY_SESSION_NAME": name} if name else {}))
    return "".join(out.get("text") or out.evalue for out in notebook.cells[1].outputs)


def test_with_no_name_it_is_the_notebook_that_holds_the_cell(tmp_path):
    save(tmp_path / "mine.ipynb", "a = 2")
    save(tmp_path / "other.ipynb", "a = 3", code="pass")
    for number, damage in enumerate([b"", b'{"cells": [', b"[1]", b'{"cells": [1]}', b"\xff\x00"]):
        (tmp_path / f"broken{number}.ipynb").write_bytes(damage)
    assert said(tmp_path) == HOLDS


def test_another_notebook_is_not_read_in_place_of_an_unsaved_one(tmp_path):
    save(tmp_path / "other.ipynb", "a = 2", code="pass")
    assert said(tmp_path, name="other.ipynb").startswith("○ Not run: no notebook in")


def test_copies_that_differ_cannot_be_told_apart_unless_vs_code_names_one(tmp_path):
    save(tmp_path / "mine.ipynb", "a = 3")
    save(tmp_path / "copy.ipynb", "a = 2")
    assert said(tmp_path).startswith("○ Not run: this notebook may be any of copy.ipynb, mine")
    assert "is false" in said(tmp_path, f"__vsc_ipynb_file__ = {str(tmp_path / 'mine.ipynb')!r}")


def test_colab_reads_no_notebook_that_happens_to_be_there(tmp_path):
    save(tmp_path / "upload.ipynb", "a = 3")
    colab = "import sys\nsys.modules['google.colab'] = sys"
    assert said(tmp_path, colab).startswith("○ Not run: Colab")


@pytest.fixture
def ask(tmp_path):
    """Start a Jupyter server on this folder, and give a function that calls its API."""
    runtime = tmp_path / ".runtime"
    options = ["--ip=127.0.0.1", "--port=0", "--allow-root", "--no-browser"]
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyter_server", *options, "--ServerApp.jpserver_extensions={}"],
        cwd=tmp_path,
        env=os.environ | {"JUPYTER_RUNTIME_DIR": str(runtime)},
    )

    def ask(method, route, body):
        info = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        headers = {"Authorization": f"token {info['token']}"}
        request = Request(info["url"] + route, json.dumps(body).encode(), headers, method=method)
        with build_opener(ProxyHandler({})).open(request) as response:
            return json.load(response)

    try:
        deadline = time.monotonic() + PATIENCE
        while not list(runtime.glob("jpserver-*.html")):  # written after the JSON
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        yield ask
    finally:
        server.terminate()
        server.wait()


def test_in_jupyter_a_check_follows_a_rename(tmp_path, ask):
    save(tmp_path / "old.ipynb", "a = 3")
    notebook = {"path": "old.ipynb", "name": "old.ipynb", "type": "notebook"}
    session = ask("POST", "api/sessions", notebook | {"kernel": {"name": "python3"}})
    ask("PATCH", "api/contents/old.ipynb", {"path": "new.ipynb"})
    ask("PATCH", f"api/sessions/{session['id']}", {"path": "new.ipynb", "name": "new.ipynb"})
    save(tmp_path / "old.ipynb", "a = 2")
    client = BlockingKernelClient()
    client.load_connection_file(tmp_path / ".runtime" / f"kernel-{session['kernel']['id']}.json")
    client.start_channels(hb=False)  # a slow start would miss a heartbeat, and be taken for death
    try:
        client.wait_for_ready(PATIENCE)
        reply = client.execute(CHECK, reply=True, timeout=PATIENCE)
    finally:
        client.stop_channels()
    assert "`a = 3` is false" in reply["content"]["evalue"]
