"""Zip files that are made for one download."""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from django.conf import settings

from accounts.models import Project
from catalog.sending import SentFile
from curation.bundles.exporting import export_bundle
from curation.generation.worklist import write_worklist
from curation.runs import make_order

KEPT_SECONDS = 600  # Only until the sending has begun: an open file outlives its name.


def _sent(name: str, write: Callable[[IO[bytes]], object]) -> SentFile:
    folder = settings.HOME / "tmp"
    for old in folder.glob("download-*.zip"):
        with suppress(OSError):
            if old.stat().st_mtime < time.time() - KEPT_SECONDS:
                old.unlink()
    with (path := folder / f"download-{uuid.uuid4().hex}.zip").open("wb") as target:
        write(target)
    return SentFile(path, name)


def send_bundle(project: Project, with_clips: bool) -> SentFile:
    return _sent("benchmark.zip", lambda target: export_bundle(project, target, with_clips=with_clips))


def send_worklist(project: Project) -> SentFile:
    return _sent("work.zip", lambda target: write_worklist(make_order(project, "generate"), target))
