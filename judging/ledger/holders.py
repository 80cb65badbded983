"""Who is alive. A holder's calls are taken over only once it is known, or long thought, to be dead."""

import socket
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from filelock import FileLock, Timeout

from judging.models import Attempt, Call, CallState, Gate, Holder, Result, Run

SILENCE_SECONDS = 30  # After which a holder on another machine counts as dead.
LOST = "The process ended while this call was in flight. The service may have charged for it."


def _lock_path(name: str) -> Path:
    return settings.HOME / "tmp" / f"holder-{name}.lock"


@contextmanager
def holding(run: Run, service: str) -> Iterator[Holder]:
    gate, _ = Gate.objects.get_or_create(name=service)
    name = uuid.uuid4().hex
    with FileLock(_lock_path(name)):
        holder = Holder.objects.create(
            run=run, gate=gate, host=socket.gethostname(), lock=name, seen=time.time()
        )
        try:
            yield holder
        finally:
            release(holder)


def is_alive(holder: Holder) -> bool:
    """On this machine the system tells at once: it frees a dead process's lock, and not a slow one's."""
    path = _lock_path(holder.lock)
    if holder.host != socket.gethostname() or not path.exists():
        return time.time() - holder.seen < SILENCE_SECONDS
    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True


def release(holder: Holder) -> None:
    """Frees its calls. Those that were in flight count against the budget at their estimate."""
    with transaction.atomic():
        Gate.objects.select_for_update().get(pk=holder.gate_id)
        calls = Call.objects.filter(holder=holder)
        lost = list(calls.filter(handle="").values_list("key", "reserved"))
        Attempt.objects.bulk_create(
            Attempt(call_id=key, run_id=holder.run_id, result=Result.LOST, text=LOST, cost=cost)
            for key, cost in lost
        )
        Run.objects.filter(pk=holder.run_id).update(spent=F("spent") + sum(cost for _, cost in lost))
        calls.filter(handle="").update(cost=F("cost") + F("reserved"))
        calls.update(state=CallState.WAITING, holder=None)
        Holder.objects.filter(pk=holder.pk).delete()
    _lock_path(holder.lock).unlink(missing_ok=True)


def release_dead(holders: QuerySet[Holder]) -> None:
    for holder in list(holders):
        if not is_alive(holder):
            release(holder)
