"""What the ledger already holds."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from django.db import connection

from judging.ledger.work import Answer, Job, Settled, Unreadable, Work
from judging.models import Call, CallState, Run

KEYS_PER_QUERY = 900
T = TypeVar("T")


class Stored(NamedTuple):
    key: str
    state: str
    holder_id: int | None
    batch_id: int | None
    handle: str
    tries: int
    text: str
    probabilities: str | None
    cost: float | None
    changed: float

    @property
    def is_taken(self) -> bool:
        return bool(self.holder_id or self.batch_id)

    def is_settled(self, run: Run) -> bool:
        if self.state == CallState.FAILED:
            return not run.retry_before or self.changed > run.retry_before.timestamp()
        return self.state == CallState.ANSWERED

    def reading(self, work: Work, job: Job) -> Settled:
        if self.state == CallState.FAILED:
            return Settled(job, None, self.text, self.cost)
        try:
            answer = Answer(self.text, json.loads(self.probabilities or "null"))
            return Settled(job, work.read(job, answer), "", self.cost)
        except Unreadable as error:
            return Settled(job, None, str(error), self.cost)


def chunked(items: Iterable[T], size: int = KEYS_PER_QUERY) -> Iterator[list[T]]:
    items = iter(items)
    while chunk := list(islice(items, size)):
        yield chunk


def _select(columns: Sequence[str], keys: Iterable[str]) -> Iterator[tuple]:
    # Plain SQL: the ORM spends longer on preparing each key than the database does on finding it.
    with connection.cursor() as cursor:
        for chunk in chunked(keys):
            marks = ",".join(["%s"] * len(chunk))
            cursor.execute(
                f"SELECT {','.join(columns)} FROM {Call._meta.db_table} WHERE key IN ({marks})", chunk
            )
            yield from cursor.fetchall()


def stored_calls(keys: Iterable[str]) -> dict[str, Stored]:
    return {row[0]: Stored(*row) for row in _select(Stored._fields, keys)}


def call_states(keys: Iterable[str]) -> dict[str, str]:
    return dict(_select(["key", "state"], keys))


def save_calls(calls: list[Call], *fields: str) -> None:
    """Adds the calls that are new, and sets these fields of the others."""
    Call.objects.bulk_create(calls, update_conflicts=True, unique_fields=["key"], update_fields=fields)
