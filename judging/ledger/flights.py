"""One lane's calls in flight."""

import asyncio
import time
from collections import deque
from concurrent.futures import Future
from typing import Any

from judging.ledger.attempts import Try, assess
from judging.ledger.network import Network
from judging.ledger.work import Job, Send, Ticket, Work
from judging.models import Call
from judging.providers import ProviderError, Reply, Retryable


class Flights:
    def __init__(self, work: Work, network: Network) -> None:
        self._work, self._network = work, network
        self._connection: Future[Send] | None = None
        self._flying: dict[str, tuple[Future[None], Ticket]] = {}
        self._back: deque[tuple[Job, Reply | ProviderError, float, float]] = deque()
        self._handles: deque[tuple[str, str, Future[None]]] = deque()

    def __len__(self) -> int:
        return len(self._flying)

    def connected(self) -> bool:
        """Connects when first asked, so a run that the ledger can answer needs no key and loads no model."""
        self._connection = self._connection or self._network.open(self._work.connect)
        return self._connection.done() and bool(self._connection.result())

    def launch(self, job: Job, handle: str) -> None:
        async def keep(handle: str) -> None:
            self._handles.append((job.key, handle, kept := Future[None]()))
            self._network.woken.set()
            await asyncio.wrap_future(kept)

        ticket = Ticket(handle, keep)
        self._flying[job.key] = self._network.start(self._fly(job, self._work.request(job), ticket)), ticket

    async def _fly(self, job: Job, request: Any, ticket: Ticket) -> None:
        assert self._connection
        sent = time.time()
        outcome: Reply | ProviderError
        try:
            outcome = await self._connection.result()(request, ticket)
        except ProviderError as error:
            outcome = error
        except Exception as error:  # Such as a clip's file that is gone. The other calls must still land.
            outcome = Retryable(f"The call could not be made: {type(error).__name__}: {error}")
        self._back.append((job, outcome, sent, time.time() - sent))

    def landed(self) -> list[Try]:
        while self._handles:
            key, handle, kept = self._handles[0]
            Call.objects.filter(key=key).update(handle=handle)
            self._flying[key][1].handle = handle
            self._handles.popleft()
            kept.set_result(None)
        tries = []
        while self._back:
            job, outcome, sent, seconds = self._back.popleft()
            tries.append(attempt := assess(self._work, job, outcome))
            attempt.sent, attempt.seconds = sent, seconds
            _, ticket = self._flying.pop(job.key, (None, None))
            if ticket and ticket.handle and not attempt.reply:
                attempt.cost = 0  # A failed poll is free: the job is paid for once, when it is fetched.
        return tries

    def leave_resumable(self) -> None:
        """There is no need to wait for a job that can be picked up again by its handle."""
        for key, (future, ticket) in list(self._flying.items()):
            if ticket.handle and future.cancel():
                del self._flying[key]

    @property
    def all_back(self) -> bool:
        return len(self._back) >= len(self._flying)
