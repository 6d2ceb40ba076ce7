"""Bundle CodeMirror with our settings for it, and publish its licences."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from tools.chapters import ROOT

SOURCE = Path(__file__).with_name("code-editor.js")
PACKAGE = re.compile(r"node_modules/((?:@[\w-]+/)?[\w-]+)/")


def write(site: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "bundle.json"
        options = ["--bundle", "--minify", "--format=esm", "--log-level=warning"]
        outputs = [f"--outfile={site / '_static' / SOURCE.name}", f"--metafile={report}"]
        esbuild = shutil.which("esbuild", path=ROOT / "node_modules" / ".bin") or "esbuild"
        subprocess.run([esbuild, str(SOURCE), *options, *outputs], cwd=ROOT, check=True)
        inputs = " ".join(json.loads(report.read_bytes())["inputs"])
    licences = [
        f"{name}\n\n{(ROOT / 'node_modules' / name / 'LICENSE').read_text('utf-8')}"
        for name in sorted(set(PACKAGE.findall(inputs)))
    ]
    (site / "licences-editor.txt").write_text("\n\n".join(licences), "utf-8")
