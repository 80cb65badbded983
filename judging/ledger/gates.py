"""How many calls may start now. Call these with the gate's row and the run's row locked."""

import math
import time
from collections import Counter

from django.db.models import Sum

from judging.ledger.work import Job, Work
from judging.models import Call, Gate, Holder, Run

WIDENING = 0.25  # For each reply, so the window grows by a quarter in the time that one takes.
BURST_SECONDS = 0.25


def free_slots(gate: Gate, holder: Holder, limit: int, own: int) -> int:
    """A run's holders share its limit, and all runs share the highest of theirs. Nobody is starved."""
    others = list(gate.holders.exclude(pk=holder.pk).values_list("pk", "run", "wanting", "run__concurrency"))
    calls = Call.objects.filter(holder__in=[pk for pk, *_ in others])
    busy = Counter(calls.values_list("holder", flat=True))
    highest = max([limit, *(concurrency for *_, wanting, concurrency in others if wanting)])
    same_run = [other for other in others if other[1] == holder.run_id]
    shares: list[int] = []
    for most, group in ((min(highest, int(gate.window or highest)), others), (limit, same_run)):
        rivals = sum(wanting for _, _, wanting, _ in group)
        shares += most - sum(busy[pk] for pk, *_ in group), math.ceil(most / (1 + rivals))
    return min(shares) - own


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
