"""One stream of work, moved on in steps. A step stores the replies that are back, and claims new calls."""

import time

from judging.ledger import gates
from judging.ledger.attempts import Try, record
from judging.ledger.backlog import Backlog
from judging.ledger.batching import OFFERED, BatchDesk
from judging.ledger.calls import stored_calls
from judging.ledger.claims import Claim, claim, locked
from judging.ledger.flights import Flights
from judging.ledger.health import Health
from judging.ledger.holders import release_dead
from judging.ledger.network import Network
from judging.ledger.work import Work
from judging.models import Gate, Holder, Run, RunState
from judging.providers import ProviderError

HEARTBEAT_SECONDS = 2
BLOCKED_SECONDS = 0.1
JOBS_PER_SLOT = 20  # Enough that a call can go ahead for each slot's prefix.
LONGEST_BACKLOG = 5_000


class Lane:
    def __init__(self, run: Run, work: Work, holder: Holder, network: Network) -> None:
        self.run, self.work, self.holder = run, work, holder
        self._limit = work.concurrency or run.concurrency
        self._in_batches = run.batch and work.batches is not None
        size = OFFERED if self._in_batches else min(LONGEST_BACKLOG, JOBS_PER_SLOT * self._limit)
        self.backlog = Backlog(work, size, network.helpers)
        self.flights, self._health = Flights(work, network), Health()
        self._desk = BatchDesk(work, holder, self.backlog, self._health, network)
        self._unrecorded: list[Try] = []
        self._blocked_until = self._beat = 0.0
        self._dropped = self.out_of_budget = False

    @property
    def is_complete(self) -> bool:
        return self.backlog.is_empty and not self._dropped

    def step(self, stopping: bool) -> bool:
        """False once there is nothing more to wait for. It can be tried again after a database error."""
        for attempt in self.flights.landed():
            self._health.note(attempt)
            self._unrecorded.append(attempt)
        going = not stopping and not self._health.stop_reason and self.run.state == RunState.RUNNING
        collecting = going or (not stopping and self.run.state == RunState.CANCELLING)
        if collecting:
            self.backlog.fill(self.run)
        else:
            self.flights.leave_resumable()
        if (self.run.state == RunState.CANCELLING or self.out_of_budget) and not self._desk.is_busy:
            self._dropped |= self.backlog.drop_unsent()
        going &= not self.out_of_budget
        self.out_of_budget |= self._desk.step(self.run, submit=going and self._in_batches, collect=collecting)
        wanting = going and not self._in_batches and self._has_ready_job()
        if beat := time.time() - self._beat > HEARTBEAT_SECONDS:
            release_dead(Holder.objects.filter(gate=self.holder.gate_id).exclude(pk=self.holder.pk))
        claiming = wanting and len(self.flights) < self._limit and time.time() >= self._blocked_until
        stop_unsaved = self._health.stop_reason and self.run.state == RunState.RUNNING
        if beat or claiming or stop_unsaved or self._unrecorded or self.backlog.unstored:
            self._exchange(wanting, beat)
        if self.flights or self._desk.is_busy or self.backlog.unstored:
            return True
        if self.out_of_budget and not self._in_batches:
            return False
        return collecting and not self.backlog.is_empty

    def _has_ready_job(self) -> bool:
        try:
            return any(self.backlog.ready()) and self.flights.connected()
        except ProviderError as error:
            self._health.stop_reason = str(error)
            return False

    def _exchange(self, wanting: bool, beat: bool) -> None:
        """One transaction, so a slot is never free until the reply that filled it is safe."""
        tries, claimed = self._unrecorded, Claim()
        with locked(self.holder) as (gate, run):
            if beat:  # Saving also brings back a holder that was wrongly taken for dead.
                self.holder.seen, self.holder.wanting = time.time(), wanting or bool(self.flights)
                self.holder.save()
            settled = []
            if tries:
                settled = record(run.pk, tries, stored_calls(each.job.key for each in tries), self.holder.pk)
                run.spent += sum(attempt.cost or 0 for attempt in tries)
                self._adapt(gate, tries)
            if settled or self.backlog.unstored:
                self.work.store(settled + self.backlog.unstored)
            if self._health.stop_reason and run.state in (RunState.RUNNING, RunState.CANCELLING):
                run.state, run.message = RunState.STOPPED, self._health.stop_reason
                run.save(update_fields=["state", "message"])
            if wanting and run.state == RunState.RUNNING and gates.opens_at(gate) <= time.time():
                slots = gates.free_slots(gate, self.holder, self._limit, len(self.flights))
                if slots > 0:
                    claimed = claim(gate, run, self.work, self.backlog.ready(), slots, self.holder)
            if tries or claimed.jobs:
                gate.save()
        self.run, self._unrecorded, self.backlog.unstored = run, [], []
        self._beat = time.time() if beat else self._beat
        self._blocked_until = 0 if tries or claimed.jobs else time.time() + BLOCKED_SECONDS
        self.out_of_budget |= claimed.out_of_budget
        for job in claimed.jobs:
            self.backlog.take(job.key)
            self.flights.launch(job, claimed.handles[job.key])
        for call in claimed.others:
            self.backlog.give_way(call, run)
        for attempt in tries:
            self.backlog.came_back(attempt.job.key)
            self.backlog.put_back(attempt.job.key, self._health.delay(attempt))
        for each in settled:
            self.backlog.finish(each)

    def _adapt(self, gate: Gate, tries: list[Try]) -> None:
        for attempt in tries:
            if (closure := self._health.closure(attempt)) is not None:
                gates.narrow(gate, self._limit, attempt.sent, closure)
            elif attempt.reply:
                gates.widen(gate, self._limit, attempt.seconds)

    @property
    def has_work_at_hand(self) -> bool:
        """Whether the next step has something to do without waiting."""
        if self.backlog.unstored:
            return True
        if self.run.state not in (RunState.RUNNING, RunState.CANCELLING):
            return False
        idle = not self._in_batches and not self.flights and time.time() >= self._blocked_until
        return self.backlog.is_short or (idle and self._has_ready_job())
