"""One process's part in a run. Any number of sessions, on any machines, can work on the same run."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from django.db import InterfaceError, OperationalError, connection
from django.utils.module_loading import import_string

from accounts.errors import UserError
from judging.ledger.holders import holding, release_dead
from judging.ledger.lane import Lane
from judging.ledger.network import Network
from judging.ledger.work import Work
from judging.models import Run, RunState

IDLE_SECONDS = 0.05
GATHER_SECONDS = 0.003  # Replies that come this close together share a transaction.
DATABASE_PATIENCE = 120
Watch = Callable[[Run], None]


class Session:
    def __init__(self, run: Run, stop: threading.Event, watch: Watch | None) -> None:
        self.run = run
        self.complete = True
        self.outcome = ""  # The program may say here how a finished run ended.
        self._stop, self._watch = stop, watch

    def work(self, works: Sequence[Work], watch: Watch | None = None) -> bool:
        """Does these side by side. False if the run stopped first: the program must then return."""
        with ExitStack() as stack:
            holders = [stack.enter_context(holding(self.run, work.service)) for work in works]
            stack.callback((network := Network()).close)
            run = Run.objects.defer("spec").get(pk=self.run.pk)
            lanes = [Lane(run, work, holder, network) for work, holder in zip(works, holders, strict=True)]
            try:
                self._loop(lanes, network, [each for each in (watch, self._watch) if each])
            except Exception:
                self._stop = threading.Event()
                self._stop.set()
                self._loop(lanes, network, [])  # The replies on their way are paid for.
                raise
        self.complete = all(lane.is_complete for lane in lanes)
        if not self.complete and any(lane.out_of_budget for lane in lanes):
            _move(self.run, RunState.RUNNING, RunState.OUT_OF_BUDGET)
        return self.complete

    def _loop(self, lanes: list[Lane], network: Network, watches: list[Watch]) -> None:
        lanes, reached = list(lanes), time.monotonic()
        while lanes:
            network.woken.clear()
            try:
                newest = self._step(lanes)
                for watch in watches:
                    watch(newest)
                reached = time.monotonic()
            except (OperationalError, InterfaceError):
                # Replies wait in memory for a database that is locked or restarting.
                if connection.in_atomic_block or time.monotonic() - reached > DATABASE_PATIENCE:
                    raise
                connection.close()
                time.sleep(1)
            busy = not self._stop.is_set() and any(lane.has_work_at_hand for lane in lanes)
            if lanes and not busy and network.woken.wait(IDLE_SECONDS):
                deadline = time.monotonic() + GATHER_SECONDS
                while not all(lane.flights.all_back for lane in lanes) and time.monotonic() < deadline:
                    time.sleep(GATHER_SECONDS / 5)

    def _step(self, lanes: list[Lane]) -> Run:
        """Drops the lanes that have ended, and gives the run as it was last read."""
        newest = lanes[0].run
        for lane in list(lanes):
            before = lane.run
            if not lane.step(self._stop.is_set()):
                lanes.remove(lane)
                lane.holder.gate.holders.filter(pk=lane.holder.pk).update(wanting=False)
            if lane.run is not before:
                newest = lane.run
                for other in lanes:
                    other.run = newest
        return newest


def _move(run: Run, before: RunState, after: RunState, message: str = "") -> None:
    Run.objects.filter(pk=run.pk, state=before).update(state=after, message=message)


def drive(run: Run, stop: threading.Event | None = None, watch: Watch | None = None) -> Run:
    """Works on the run until it ends, or until `stop` is set and the calls in flight are stored."""
    release_dead(run.holders.all())
    session = Session(run, stop or threading.Event(), watch)
    try:
        import_string(run.program)(session)
    except (OperationalError, InterfaceError):
        raise  # The run is sound, and a worker takes it up again.
    except Exception as error:
        message = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        Run.objects.filter(pk=run.pk).exclude(state=RunState.CANCELLED).update(
            state=RunState.STOPPED, message=message
        )
        raise
    if session.complete:
        _move(run, RunState.RUNNING, RunState.FINISHED, session.outcome)
    if not run.batches.exists():
        _move(run, RunState.CANCELLING, RunState.CANCELLED)
    run.refresh_from_db()
    return run
