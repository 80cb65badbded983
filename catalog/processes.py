"""Work that the server must neither wait for nor die with."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from django.conf import settings


def start_apart(
    command: str, row_id: int, variables: Mapping[str, str] | None = None, stdout: int | None = None
) -> "subprocess.Popen[bytes]":
    """Starts a management command on the same data. Its standard input stays open while we live."""
    return subprocess.Popen(
        [sys.executable, "-m", "django", command, str(row_id)],
        cwd=Path(__file__).parents[1],
        env={**os.environ, **(variables or {}), "VIDJURY_HOME": str(settings.HOME)},
        stdin=subprocess.PIPE,
        stdout=stdout,
    )
