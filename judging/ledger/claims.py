"""Choosing the calls that one worker may make. Everything here runs under `locked`."""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import transaction

from judging.ledger import gates
from judging.ledger.calls import Stored, chunked, save_calls, stored_calls
from judging.ledger.work import Job, Work
from judging.models import Batch, Call, CallState, Gate, Holder, Run

ROUNDING = 1e-9


@contextmanager
def locked(holder: Holder) -> Iterator[tuple[Gate, Run]]:
    """A key belongs to one gate, so two workers cannot both find its call free. The gate comes first."""
    with transaction.atomic():
        gate = Gate.objects.select_for_update(no_key=True).get(pk=holder.gate_id)
        yield gate, Run.objects.select_for_update(no_key=True).defer("spec").get(pk=holder.run_id)


@dataclass
class Claim:
    jobs: list[Job] = field(default_factory=list)
    handles: dict[str, str] = field(default_factory=dict)
    others: list[Stored] = field(default_factory=list)  # Calls that turned out to be someone else's.
    out_of_budget: bool = False  # And no call in flight could turn out cheaper than expected.


def claim(gate: Gate, run: Run, work: Work, jobs: Iterable[Job], most: int, owner: Holder | Batch) -> Claim:
    result, in_batch = Claim(), isinstance(owner, Batch)
    held = 0 if run.budget is None else gates.reserved(run)
    for job, call in _free(run, jobs, most, result):
        if not in_batch and gates.opens_at(gate) > time.time():
            break
        cost = math.inf if job.cost is None else job.cost
        if cost and run.budget is not None and run.spent + held + cost > run.budget + ROUNDING:
            result.out_of_budget = not held
            break
        held += job.cost or 0
        result.jobs.append(job)
        result.handles[job.key] = call.handle if call else ""
        if not in_batch:
            gates.pace(gate, work, job)
        if len(result.jobs) == most:
            break
    state = (
        {"state": CallState.BATCHED, "batch": owner}
        if in_batch
        else {"state": CallState.SENT, "holder": owner}
    )
    save_calls(
        [Call(key=job.key, reserved=job.cost or 0, **state) for job in result.jobs], "reserved", *state
    )
    return result


def _free(run: Run, jobs: Iterable[Job], most: int, result: Claim) -> Iterator[tuple[Job, Stored | None]]:
    for chunk in chunked(jobs, max(most, 16)):
        stored = stored_calls(job.key for job in chunk)
        for job in chunk:
            call = stored.get(job.key)
            if call and (call.is_taken or call.is_settled(run)):
                result.others.append(call)
            else:
                yield job, call
