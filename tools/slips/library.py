"""Plant each slip in a copy of glmlib, and run the chapter that teaches the formula.

Only a failed assertion counts as a catch. A changed output or a crash does not, since the pages
display glmlib's source and any edit would change them.
"""

import shutil
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tools.chapters import CHAPTERS, ROOT
from tools.notebooks.kernel import kernel_environment
from tools.slips.catalogue import SLIPS, Slip
from tools.slips.running import WORKERS, script

FAILED_CHECKS = "AssertionError", "glmlib.teach.failure.CheckFailed"
MAX_SECONDS = 180  # for one chapter, since a slip can make a loop endless


def run(work: Path, chapter: int, slip: Slip | None = None) -> str:
    """The last line of the chapter's error, or an empty string if it passes."""
    # Each thread keeps its copy, so that numba compiles again only what a slip changes.
    folder = work / str(threading.get_ident())
    if not folder.exists():
        shutil.copytree(ROOT / "glmlib", folder / "glmlib", ignore=lambda *_: ["__pycache__"])
    if not slip:
        return _last_error(folder, chapter)
    module = folder / slip.module
    module.write_text(module.read_text("utf-8").replace(slip.right, slip.wrong), "utf-8")
    error = _last_error(folder, chapter)
    shutil.copy2(ROOT / slip.module, module)
    return error


def _last_error(folder: Path, chapter: int) -> str:
    (folder / "chapter.py").write_text(script(chapter), "utf-8")
    settings = {"NUMBA_CACHE_DIR": str(folder), "MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    try:
        finished = subprocess.run(
            [sys.executable, "-B", folder / "chapter.py"],  # bytecode could outlive its slip
            cwd=CHAPTERS[chapter].parent,
            env=kernel_environment(CHAPTERS[chapter]) | settings,
            capture_output=True,
            encoding="utf-8",
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return "the chapter did not finish"
    return finished.stderr.strip().splitlines()[-1] if finished.returncode else ""


def report(chapters: list[int]) -> bool:
    """Whether the chapters pass as they are, and fail with every slip."""
    slips = [slip for slip in SLIPS if slip.chapter in chapters]
    with tempfile.TemporaryDirectory() as work, ThreadPoolExecutor(WORKERS) as pool:
        run_in_copy = partial(run, Path(work))
        chapters = sorted({slip.chapter for slip in slips})
        for chapter, error in zip(chapters, pool.map(run_in_copy, chapters), strict=True):
            if error:
                print(f"Chapter {chapter} fails with no slip planted: {error}")
                return False
        caught = 0
        errors = pool.map(lambda slip: run_in_copy(slip.chapter, slip), slips)
        for slip, error in zip(slips, errors, strict=True):
            is_caught = error.startswith(FAILED_CHECKS)
            if is_caught:
                caught += 1
            print(f"{'caught' if is_caught else 'MISSED'} in chapter {slip.chapter}: {slip.wrong}")
            print(f"    {error[:120]}", flush=True)
    print(f"{caught} of {len(slips)} slips in glmlib caught")
    return caught == len(slips)
