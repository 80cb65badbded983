import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from django.core.management.base import BaseCommand, CommandParser

from catalog.importing.uploads import work_on


def _end_with_worker() -> None:
    """Standard input closes when the worker ends. The next worker takes the import up."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


@contextmanager
def _announced(path: str) -> Iterator[None]:
    """Unbuffered, so that after a crash the worker knows which files were open."""
    line = f"{quote(path)}\n".encode()
    os.write(sys.stdout.fileno(), line)
    try:
        yield
    finally:
        os.write(sys.stdout.fileno(), line)


class Command(BaseCommand):
    help = "Carries out an import that was started on a page or through the API. The worker runs this."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("import_id", type=int)

    def handle(self, *args: Any, **options: Any) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C on the server reaches this process too.
        threading.Thread(target=_end_with_worker, daemon=True).start()
        work_on(options["import_id"], _announced)
