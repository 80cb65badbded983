"""Every worker process joins every background run. The rows are the queue, so a kill loses no run."""

import logging
import threading

from django.db import DatabaseError, connection
from huey.contrib.djhuey import HUEY

from judging.ledger.session import drive
from judging.models import Run, RunState

LOOK_SECONDS = 1
LIVE = (RunState.RUNNING, RunState.CANCELLING)
logger = logging.getLogger(__name__)


def hand_over(run: Run) -> None:
    """Call after starting, resuming or cancelling a background run. Without workers, it runs now."""
    if HUEY.immediate and run.state in LIVE:
        drive(run)


class Crew:
    """Runs last for hours, so each has a thread of its own and leaves Huey's free."""

    def __init__(self) -> None:
        self._stop = threading.Event()
        self._starting = threading.Lock()
        self._lookout = threading.Thread(target=self._look_out, daemon=True)

    def start(self) -> None:
        with self._starting:
            if self._lookout.ident is None:
                self._lookout.start()

    def stop(self) -> None:
        """Returns once the calls in flight are stored."""
        self._stop.set()
        if self._lookout.ident:
            self._lookout.join()

    def _look_out(self) -> None:
        threads: dict[int, threading.Thread] = {}
        while not self._stop.wait(LOOK_SECONDS):
            threads = {pk: thread for pk, thread in threads.items() if thread.is_alive()}
            try:
                for run in list(Run.objects.filter(background=True, state__in=LIVE).exclude(pk__in=threads)):
                    threads[run.pk] = threading.Thread(target=self._join, args=[run], daemon=True)
                    threads[run.pk].start()
            except DatabaseError:
                connection.close()
        for thread in threads.values():
            thread.join()

    def _join(self, run: Run) -> None:
        try:
            drive(run, self._stop)
        except Exception:
            logger.exception("Run %s was interrupted.", run.pk)
        finally:
            connection.close()


crew = Crew()
