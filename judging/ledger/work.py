"""What a program hands to the ledger."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from judging.ledger.keys import call_key
from judging.providers import Endpoint, Estimator, Reply, Request, connect, connect_batches, limits_for

if TYPE_CHECKING:
    from judging.providers.batches.base import Batches

OWN_CONCURRENCY = {"local": 2, "baseline": 32}  # They queue on this machine, whatever the run allows.


class Job(NamedTuple):
    key: str
    subject: Any  # The program's own: it gets this back to build the request and to store the answer.
    cost: float | None  # Expected dollars, held against the budget while the call is in flight.
    tokens: int = 0  # Expected, for a limit on tokens per minute.
    prefix: str = ""  # Of the jobs that share one, the first goes ahead to fill the provider's cache.


class Answer(NamedTuple):
    text: str
    probabilities: dict[str, float] | None = None
    cut_off: bool = False


class Unreadable(ValueError):
    """Raised by `Work.read`. The call is made again, a few times."""


class Settled(NamedTuple):
    job: Job
    value: Any  # What `Work.read` gave, or None after a failure.
    failure: str  # Why there is no answer, or "".
    cost: float | None


@dataclass
class Ticket:
    """For a job that a service accepts and finishes later. With a `handle`, poll and do not submit."""

    handle: str
    keep: Callable[[str], Awaitable[None]]  # Stores a new handle, so that it survives a crash.


Send = Callable[[Any, Ticket], Awaitable[Reply]]


@dataclass(frozen=True)
class Work:
    """A stream of jobs for one service. Every worker on a run must be given the same jobs.

    `request`, `read` and `store` run in the session's thread, and may use the database. `store` runs
    in the transaction that records the replies, and also for answers that the ledger already had, so
    storing one twice must do no harm.
    """

    service: str  # Work with the same service shares its limits. Equal keys must have equal services.
    jobs: Iterable[Job]
    request: Callable[[Job], Any]
    read: Callable[[Job, Answer], Any]
    store: Callable[[list[Settled]], None]
    connect: Callable[[], AbstractAsyncContextManager[Send]]  # A `Send` raises only `ProviderError`.
    batches: Callable[[], AbstractAsyncContextManager["Batches"]] | None = None
    ceiling: Callable[[Any], float | None] = lambda request: None  # The most that one costs in a batch.
    prepare: Callable[[Job], None] | None = None  # Slow and free, such as decoding. Runs ahead, in threads.
    concurrency: int | None = None  # In place of the run's.
    requests_per_minute: int | None = None
    tokens_per_minute: int | None = None


def service_name(endpoint: Endpoint) -> str:
    return f"{endpoint} {endpoint.base_url}".strip()


@asynccontextmanager
async def _sender(endpoint: Endpoint) -> AsyncIterator[Send]:
    async with connect(endpoint) as provider:
        yield lambda request, ticket: provider.complete(request)


def lmm_work(endpoint: Endpoint, jobs: Iterable[Job], **fields: Any) -> Work:
    """Work whose `request` gives a `providers.Request`."""
    batch_estimator = cache(partial(Estimator, endpoint, batch=True))
    return Work(
        service=service_name(endpoint),
        jobs=jobs,
        connect=partial(_sender, endpoint),
        batches=partial(connect_batches, endpoint) if limits_for(endpoint).batches else None,
        ceiling=lambda request: batch_estimator().ceiling(request),
        concurrency=OWN_CONCURRENCY.get(endpoint.provider),
        **fields,
    )


def lmm_job(endpoint: Endpoint, estimator: Estimator, request: Request, subject: Any, sample: int = 0) -> Job:
    usage = estimator.usage(request)
    return Job(
        call_key(endpoint, request, sample), subject, estimator.cost(usage), usage.input + usage.output
    )
