"""Calls through a provider's batch API. A run that needs a batched call collects it, whoever sent it."""

import time
import uuid
from collections.abc import Generator
from concurrent.futures import Future
from itertools import islice
from typing import TYPE_CHECKING, Any

from django.db import OperationalError
from django.utils import timezone

from judging.ledger.attempts import Try, assess, record
from judging.ledger.backlog import Backlog
from judging.ledger.calls import stored_calls
from judging.ledger.claims import claim, locked
from judging.ledger.health import LONGEST_WAIT, MOST_ERRORS, Health
from judging.ledger.network import Network
from judging.ledger.work import Job, Work
from judging.models import Batch, Call, CallState, Holder, Result, Run, RunState
from judging.providers import ProviderError, Retryable

if TYPE_CHECKING:
    from judging.providers.batches.base import Batches

# An errand yields what it waits for, and goes on when that is done. So the database is used only
# from the session's thread, and no upload holds up the other lanes.
Errand = Generator[Future, None, Any]
OFFERED = 2_000  # A batch fills by bytes long before this, unless its frames are tiny.
POLL_SECONDS = (0.2, 60)


def _result(future: Future) -> Errand:
    yield future
    return future.result()


def _custom_id(key: str, label: str) -> str:
    """Unique to the batch, since one provider's batches can be told apart only by their requests."""
    return f"{key}-{label[:16]}"


class BatchDesk:
    def __init__(
        self, work: Work, holder: Holder, backlog: Backlog, health: Health, network: Network
    ) -> None:
        self._work, self._holder, self._backlog = work, holder, backlog
        self._health, self._network = health, network
        self._api: Batches
        self._connection: Future[Batches] | None = None
        self._errand: Errand | None = None
        self._awaited: Future | None = None
        self._poll_at: dict[int, float] = {}
        self._cancelled: set[int] = set()
        self._submit_at, self._refusals = 0.0, 0
        self._out_of_budget = self._submitted_last = False

    @property
    def is_busy(self) -> bool:
        return self._errand is not None

    def step(self, run: Run, *, submit: bool, collect: bool) -> bool:
        """Moves the present errand on, or starts the next. True once the budget allows no more batches."""
        if not self._errand:
            now = time.time()
            oldest = min(self._backlog.batched, key=lambda pk: self._poll_at.get(pk, 0), default=0)
            due = collect and oldest and self._poll_at.get(oldest, 0) <= now
            may_submit = submit and now >= self._submit_at and any(self._backlog.waiting())
            # They take turns, or polling a thousand batches would leave no time to send another.
            if may_submit and not (due and self._submitted_last):
                self._errand = self._connected(self._submit(list(islice(self._backlog.waiting(), OFFERED))))
                self._submitted_last = True
            elif due:
                self._errand, self._submitted_last = self._connected(self._collect(run, oldest)), False
        if self._errand and (self._awaited is None or self._awaited.done()):
            try:
                self._awaited = next(self._errand, None)
            except OperationalError:  # Each errand can be started afresh.
                self._errand = self._awaited = None
                raise
            self._errand = self._errand if self._awaited else None
        return self._out_of_budget

    def _connected(self, errand: Errand) -> Errand:
        assert self._work.batches
        try:
            self._connection = self._connection or self._network.open(self._work.batches)
            self._api = yield from _result(self._connection)
            yield from errand
        except Retryable:
            pass  # The batch is looked at again at its next turn.
        except ProviderError as error:
            self._health.stop_reason = str(error)
        self._network.woken.set()

    def _wait(self, coroutine: Any) -> Errand:
        return _result(self._network.start(coroutine))

    def _requests(self, label: str, jobs: list[Job]) -> dict[str, Any]:
        return {_custom_id(job.key, label): self._work.request(job) for job in jobs}

    def _job(self, custom_id: str) -> Job:
        return self._backlog.job(custom_id.partition("-")[0])

    def _assess(self, outcomes: dict[str, Any]) -> dict[str, Try]:
        tries = (assess(self._work, self._job(custom_id), outcome) for custom_id, outcome in outcomes.items())
        return {attempt.job.key: attempt for attempt in tries}

    def _submit(self, jobs: list[Job]) -> Errand:
        label = uuid.uuid4().hex
        requests = self._requests(label, jobs)
        pack = yield from self._wait(self._api.pack(requests.items()))
        self._record(None, self._assess(pack.rejected))
        # A whole run can be in batches at once, so the budget holds back the most that each call can cost.
        ceiling = self._work.ceiling
        jobs = [self._job(each)._replace(cost=ceiling(requests[each])) for each in pack.custom_ids]
        with locked(self._holder) as (gate, run):
            if run.state != RunState.RUNNING or not jobs:
                return
            batch = Batch.objects.create(run=run, label=label, sender=self._holder)
            claimed = claim(gate, run, self._work, jobs, len(jobs), batch)
            if not claimed.jobs:
                batch.delete()
        self._out_of_budget = claimed.out_of_budget
        for call in claimed.others:
            self._backlog.give_way(call, run)
        for job in claimed.jobs:
            self._backlog.park(job.key, batch.pk)
        if not claimed.jobs:
            self._submit_at = time.time() + (0 if claimed.others else 2)
            return
        if len(claimed.jobs) < len(jobs):
            pack = yield from self._wait(self._api.pack(self._requests(label, claimed.jobs).items()))
        try:
            batch.remote_id = yield from self._wait(self._api.submit(batch.label, pack))
            self._refusals = 0
        except Retryable as error:
            self._refusals += 1
            self._submit_at = time.time() + (error.retry_after or min(LONGEST_WAIT, 0.25 * 2**self._refusals))
            if self._refusals > 2 * MOST_ERRORS:
                self._health.stop_reason = f"The service does not take the batch. {error}"
        except ProviderError:
            self._dissolve(batch.pk)
            raise
        Batch.objects.filter(pk=batch.pk).update(remote_id=batch.remote_id, sender=None)

    def _collect(self, run: Run, batch_id: int) -> Errand:
        if not (batch := Batch.objects.filter(pk=batch_id).first()):
            return self._unpark(batch_id)
        age = (timezone.now() - batch.created).total_seconds()
        self._poll_at[batch_id] = time.time() + min(max(POLL_SECONDS[0], age / 10), POLL_SECONDS[1])
        if batch.sender_id not in (None, self._holder.pk):
            return None
        if not batch.remote_id:  # It is not known whether the service took it.
            ids = [_custom_id(key, batch.label) for key in batch.calls.values_list("key", flat=True)]
            found = yield from self._wait(self._api.find(batch.label, ids, batch.created.timestamp()))
            if not found:
                return self._dissolve(batch_id)
            batch.remote_id = found
            Batch.objects.filter(pk=batch_id).update(remote_id=found)
        if run.state == RunState.CANCELLING and batch_id not in self._cancelled:
            if batch.run_id != run.pk:
                return self._unpark(batch_id)
            yield from self._wait(self._api.cancel(batch.remote_id))
            self._cancelled.add(batch_id)
        if not (yield from self._wait(self._api.ended(batch.remote_id))):
            return None
        jobs = list(map(self._backlog.job, self._backlog.batched[batch_id]))
        outcomes = yield from self._wait(
            self._api.results(batch.remote_id, self._requests(batch.label, jobs))
        )
        self._record(batch, self._assess(outcomes))
        return self._unpark(batch_id)

    def _record(self, batch: Batch | None, tries: dict[str, Try]) -> None:
        for attempt in sorted(tries.values(), key=lambda attempt: attempt.reply is None):
            self._health.note(attempt, in_batch=True)
            if attempt.result == Result.RATE_LIMITED:  # The service's queue is full.
                self._submit_at = time.time() + (self._health.closure(attempt) or 0)
        with locked(self._holder):
            stored = stored_calls(tries)
            # Another worker may have collected the same batch meanwhile.
            ours = [each for key, each in tries.items() if not batch or stored[key].batch_id == batch.pk]
            settled = record(batch.run_id if batch else self._holder.run_id, ours, stored)
            self._work.store(settled)
            if batch and not batch.calls.exists():
                Batch.objects.filter(pk=batch.pk).delete()
        for each in settled:
            self._backlog.finish(each)
            if batch:
                self._backlog.batched[batch.pk].remove(each.job.key)
        if not batch:
            for key in tries.keys() - {each.job.key for each in settled}:
                self._backlog.give_way(stored[key], self._holder.run)

    def _dissolve(self, batch_id: int) -> None:
        with locked(self._holder):
            Call.objects.filter(batch=batch_id).update(state=CallState.WAITING, batch=None)
            Batch.objects.filter(pk=batch_id).delete()
        self._unpark(batch_id)

    def _unpark(self, batch_id: int) -> None:
        self._poll_at.pop(batch_id, None)
        for key in self._backlog.batched.pop(batch_id):
            self._backlog.put_back(key)
