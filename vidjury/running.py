"""The life of a server or a worker process."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from filelock import FileLock, Timeout

from accounts.errors import UserError
from judging.ledger.background import crew


@contextmanager
def running() -> Iterator[None]:
    """Marks the data folder as in use, and on a stop waits for the replies that are being paid for."""
    # uvicorn raises its stop signal again when it is done, and SIGTERM would end the process there.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with FileLock(settings.HOME / "tmp" / f"running-{os.getpid()}.lock"):
        try:
            with suppress(KeyboardInterrupt):
                yield
        finally:
            crew.stop()


def refuse_while_running() -> None:
    """Servers and workers keep results in memory, so the data must not be swapped under them."""
    for path in (settings.HOME / "tmp").glob("running-*.lock"):
        try:
            FileLock(path, blocking=False).acquire().lock.release()
        except Timeout:
            raise UserError(f"A server or worker is using {settings.HOME}. Stop it first.") from None
