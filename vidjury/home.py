"""The data folder and its secret."""

import os
import secrets
from pathlib import Path

from filelock import FileLock


def open_home() -> Path:
    home = Path(os.environ.get("VIDJURY_HOME") or "~/.vidjury").expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for folder in ("files", "tmp"):
        (home / folder).mkdir(exist_ok=True)
    return home


def read_secret(home: Path) -> str:
    path = home / "secret"
    # Two commands that start together must not each make their own.
    with FileLock(home / "tmp" / "secret.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
