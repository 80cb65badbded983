"""The next stretch of a stream of jobs. However long the stream, only this much is in memory."""

import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from itertools import islice

from judging.ledger.calls import KEYS_PER_QUERY, Stored, stored_calls
from judging.ledger.work import Job, Settled, Work
from judging.models import Run

MOST_IN_BATCHES = 100_000
SOON = 5  # The first fifth of the backlog.
PREFIXES_KEPT = 10_000
LOOK_AGAIN_SECONDS = 0.5  # At a call that another worker has.


class Backlog:
    def __init__(self, work: Work, size: int, helpers: Executor) -> None:
        self._work, self._size, self._helpers = work, size, helpers
        self._preparing: dict[str, Future[None]] = {}
        self._stream = iter(work.jobs)
        self._exhausted = False
        self._jobs: dict[str, list[Job]] = {}  # By key: two clips may have the same content.
        self._not_before: dict[str, float] = {}  # For those that are neither in flight nor in a batch.
        self._leaders: dict[str, str | None] = {}  # By prefix: the key that is ahead, or None once back.
        self.batched: defaultdict[int, set[str]] = defaultdict(set)
        self.unstored: list[Settled] = []

    @property
    def is_empty(self) -> bool:
        return self._exhausted and not self._jobs and not self.unstored

    @property
    def is_short(self) -> bool:
        return (
            not self._exhausted and len(self._not_before) < self._size and len(self._jobs) < MOST_IN_BATCHES
        )

    def job(self, key: str) -> Job:
        return self._jobs[key][0]

    def fill(self, run: Run) -> None:
        if not self.is_short:
            return
        jobs = list(islice(self._stream, KEYS_PER_QUERY))
        self._exhausted = len(jobs) < KEYS_PER_QUERY
        stored = stored_calls(job.key for job in jobs)
        for job in jobs:
            call = stored.get(job.key)
            if job.key in self._jobs:
                self._jobs[job.key].append(job)
            elif call and call.is_settled(run):
                self.unstored.append(call.reading(self._work, job))
            else:
                self._jobs[job.key], self._not_before[job.key] = [job], 0
                if call and call.batch_id:
                    self.park(job.key, call.batch_id)
                elif self._work.prepare:
                    self._preparing[job.key] = self._helpers.submit(self._work.prepare, job)

    def waiting(self) -> Iterator[Job]:
        now = time.time()
        return (self._jobs[key][0] for key, not_before in self._not_before.items() if not_before <= now)

    def ready(self) -> Iterator[Job]:
        """The waiting jobs that are prepared, but for those whose prefix has yet to come back once.

        The first job of each prefix that is soon due jumps the queue, so its followers need not wait.
        """
        leading = set()
        for job in islice(self.waiting(), self._size // SOON):
            if job.prefix and job.prefix not in self._leaders and job.prefix not in leading:
                if not self._is_prepared(job):
                    break
                leading.add(job.prefix)
                yield job
        for job in self.waiting():
            if job.prefix in leading or (job.prefix and self._leaders.get(job.prefix) not in (None, job.key)):
                continue
            if not self._is_prepared(job):
                return  # They are prepared in order.
            if job.prefix and job.prefix not in self._leaders:
                leading.add(job.prefix)
            yield job

    def _is_prepared(self, job: Job) -> bool:
        """A failure to prepare shows when the call is made."""
        return job.key not in self._preparing or self._preparing[job.key].done()

    def take(self, key: str) -> None:
        del self._not_before[key]
        self._leaders.setdefault(self.job(key).prefix, key)

    def put_back(self, key: str, delay: float = 0) -> None:
        self._not_before[key] = time.time() + delay

    def came_back(self, key: str) -> None:
        self._leaders[self.job(key).prefix] = None
        if len(self._leaders) > PREFIXES_KEPT:
            del self._leaders[next(iter(self._leaders))]

    def park(self, key: str, batch_id: int) -> None:
        self._not_before.pop(key, None)
        self._preparing.pop(key, None)
        self.batched[batch_id].add(key)
        self.came_back(key)

    def finish(self, settled: Settled) -> None:
        """For a call whose first job has been stored."""
        self.came_back(settled.job.key)
        self._not_before.pop(settled.job.key, None)
        self._preparing.pop(settled.job.key, None)
        self.unstored += (settled._replace(job=twin) for twin in self._jobs.pop(settled.job.key)[1:])

    def give_way(self, call: Stored, run: Run) -> None:
        """For a call that someone else has made, or is making."""
        if call.is_settled(run):
            self.unstored.append(settled := call.reading(self._work, self.job(call.key)))
            self.finish(settled)
        elif call.batch_id:
            self.park(call.key, call.batch_id)
        else:
            self._leaders.setdefault(self.job(call.key).prefix, call.key)
            self.put_back(call.key, LOOK_AGAIN_SECONDS)

    def drop_unsent(self) -> bool:
        for key in self._not_before:
            del self._jobs[key]
            if preparing := self._preparing.pop(key, None):
                preparing.cancel()
        dropped, self._not_before = bool(self._not_before), {}
        return dropped
