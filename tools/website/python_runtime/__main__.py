"""Put Python into the built book, with the editor that feeds it. All is served with the pages."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tools.chapters import ROOT, RUNTIME
from tools.translation import catalogues
from tools.website.in_page.catalogue import CATALOGUE, LOCALE
from tools.website.python_runtime import editor

PYODIDE = ROOT / "node_modules" / "pyodide"
PYODIDE_FILES = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip"
# These must suit the Pyodide that package.json pins.
WHEEL_TARGET = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
PINS = Path(__file__).with_name("requirements.txt")
LIBRARY = ["__init__.py", "maths/*.py", "algorithms/*.py"]
LIBRARY += ["teach/**/*.py", "teach/**/*.lark", "teach/locale/**/*.mo"]


def write_own_code(path: Path) -> None:
    library = [file for pattern in LIBRARY for file in sorted(ROOT.glob(f"glmlib/{pattern}"))]
    website = ROOT / "tools" / "website"
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for file in library:
            archive.write(file, file.relative_to(ROOT))
        for file in sorted(website.glob("in_page/**/*.py")):
            archive.write(file, file.relative_to(website))
        messages = LOCALE / catalogues.CHINESE / "LC_MESSAGES" / f"{CATALOGUE}.mo"
        archive.writestr(messages.relative_to(website).as_posix(), catalogues.compiled(CATALOGUE))


def main() -> None:
    if not PYODIDE.is_dir():
        sys.exit("Pyodide was not found: run `npm ci` first.")
    shutil.rmtree(RUNTIME, ignore_errors=True)
    RUNTIME.mkdir(parents=True)
    for name in PYODIDE_FILES.split():
        shutil.copy(PYODIDE / name, RUNTIME)
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary", ":all:"]
    subprocess.run([*download, *WHEEL_TARGET, "--dest", RUNTIME, "-r", PINS], check=True)
    write_own_code(RUNTIME / "glmlib.zip")
    sizes = {path.name: path.stat().st_size for path in sorted(RUNTIME.iterdir())}
    (RUNTIME / "files.json").write_text(json.dumps(sizes), "utf-8")
    shutil.copy(PINS.with_name("NOTICE.txt"), RUNTIME / "NOTICE.txt")
    editor.write(RUNTIME.parent)
    print(f"Wrote {sum(sizes.values()) / 1e6:.0f} MB to {RUNTIME}")


if __name__ == "__main__":
    main()
