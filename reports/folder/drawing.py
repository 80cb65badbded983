"""Drawing is half of a report's work and holds the GIL, so other processes do it meanwhile."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from reports.document import Figure

MOST_PROCESSES = 4


def _draw(figure: Figure, format: str) -> bytes:
    from reports.charts.files import figure_file

    return figure_file(figure, format)


@contextmanager
def drawing_pool() -> Iterator[Callable[[Figure, str], Callable[[], bytes]]]:
    """Yields a function that starts a drawing. What that gives, when called, waits for the file."""
    processes = min(MOST_PROCESSES, os.cpu_count() or 1)
    # Spawned, since polars's threads do not survive a fork. Ctrl+C is the parent's to answer.
    context = multiprocessing.get_context("spawn")
    with context.Pool(processes, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield lambda figure, format: pool.apply_async(_draw, (figure, format)).get
