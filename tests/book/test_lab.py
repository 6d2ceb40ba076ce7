"""What makes JupyterLab and Binder behave as the book says."""

import json
import shutil
import tomllib

from jupyterlab.commands import get_app_dir
from jupyterlab_server.settings_utils import get_settings

from tools.chapters import ROOT

SETTINGS = ROOT / "tools/lab_settings"


def test_jupyterlab_finds_the_setting_that_renders_markdown(tmp_path, monkeypatch):
    assert "./tools/lab_settings" in (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    project = tomllib.loads((SETTINGS / "pyproject.toml").read_text("utf-8"))
    [(folder, [name])] = project["tool"]["setuptools"]["data-files"].items()
    (tmp_path / folder).mkdir(parents=True)
    shutil.copy(SETTINGS / name, tmp_path / folder)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path / "etc/jupyter"))
    [plugin] = json.loads((SETTINGS / name).read_bytes())
    found, _ = get_settings(tmp_path, f"{get_app_dir()}/schemas", tmp_path, plugin)
    viewers = found["schema"]["properties"]["defaultViewers"]["default"]
    assert viewers == {"markdown": "Markdown Preview"}
