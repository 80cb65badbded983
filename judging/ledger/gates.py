"""How many calls may start now. Call these with the gate's row and the run's row locked."""

import math
import time

from django.db.models import Sum

from judging.ledger.work import Job, Work
from judging.models import Call, Gate, Holder, Run

WIDENING = 0.25  # For each reply, so the window grows by a quarter in the time that one takes.
BURST_SECONDS = 0.1


def free_slots(gate: Gate, holder: Holder, limit: int, own: int) -> int:
    """Holders split the limit evenly, so a second worker or a second run is not starved."""
    limit = min(limit, int(gate.window or limit))
    others = dict(gate.holders.exclude(pk=holder.pk).values_list("pk", "wanting"))
    busy = Call.objects.filter(holder__in=others).count() if others else 0
    return min(limit - busy, math.ceil(limit / (1 + sum(others.values())))) - own


def opens_at(gate: Gate) -> float:
    return max(gate.closed_until, gate.paced_until - BURST_SECONDS)


def pace(gate: Gate, work: Work, job: Job) -> None:
    rates = ((1, work.requests_per_minute), (job.tokens, work.tokens_per_minute))
    if seconds := max((60 * amount / rate for amount, rate in rates if rate), default=0):
        gate.paced_until = max(gate.paced_until, time.time()) + seconds


def narrow(gate: Gate, limit: int, sent: float, wait: float) -> None:
    """Calls that were already in flight report the same overload, and halve the window only once."""
    now = time.time()
    if sent > gate.narrowed:
        gate.window, gate.narrowed = max(1, min(gate.window or limit, limit) / 2), now
    gate.closed_until = max(gate.closed_until, now + wait)


def widen(gate: Gate, limit: int, seconds: float) -> None:
    if gate.window:
        gate.window = gate.window + WIDENING if gate.window + WIDENING < limit else None
    gate.seconds = seconds if gate.seconds is None else 0.95 * gate.seconds + 0.05 * seconds


def reserved(run: Run) -> float:
    """The expected cost of the run's calls in flight, on every worker and in every batch."""
    owners = {"holder__in": run.holders.all(), "batch__in": run.batches.all()}
    totals = (
        Call.objects.filter(**{name: rows}).aggregate(sum=Sum("reserved")) for name, rows in owners.items()
    )
    return sum(total["sum"] or 0 for total in totals)
