"""The course's secret, from which each student's hidden seeds come."""

import json
import secrets
from pathlib import Path

from glmlib.teach.exercises.hidden import SECRET_FILE, SECRET_VERSION, read_secret


def stored_or_new(course: Path) -> str:
    try:
        return read_secret(course / "private")
    except FileNotFoundError:
        return secrets.token_hex()


def keep(course: Path, secret: str) -> None:
    path = course / "private" / SECRET_FILE
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"version": SECRET_VERSION, "secret": secret}), "utf-8")
