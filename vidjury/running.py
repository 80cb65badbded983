"""Whether a server or a worker is using the data folder. Both keep results in memory."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from filelock import FileLock, Timeout

from accounts.errors import UserError


@contextmanager
def running() -> Iterator[None]:
    with FileLock(settings.HOME / "tmp" / f"running-{os.getpid()}.lock"):
        yield


def refuse_while_running() -> None:
    for path in (settings.HOME / "tmp").glob("running-*.lock"):
        try:
            FileLock(path, blocking=False).acquire().lock.release()
        except Timeout:
            raise UserError(f"A server or worker is using {settings.HOME}. Stop it first.") from None
