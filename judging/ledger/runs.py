"""Starting, pausing, resuming and cancelling runs."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.errors import UserError
from accounts.models import Project, User
from judging.ledger.holders import is_alive
from judging.ledger.keys import encode
from judging.models import Run, RunState

DEFAULT_CONCURRENCY = 8
MOST_CONCURRENCY = 1_024
ENDED = (RunState.FINISHED, RunState.CANCELLED, RunState.CANCELLING)
UNKNOWN_PRICE = "A budget cannot be kept while a price is unknown. Enter the price, or run with no budget."


@dataclass(frozen=True)
class Terms:
    """How a run may spend."""

    budget: float | None = None
    concurrency: int = DEFAULT_CONCURRENCY
    batch: bool = False
    retry_failed: bool = False
    background: bool = False

    def __post_init__(self) -> None:
        check_budget(self.budget)
        if not 1 <= self.concurrency <= MOST_CONCURRENCY:
            raise UserError(f"Concurrency lies between 1 and {MOST_CONCURRENCY:,}.")


def check_budget(budget: float | None) -> None:
    if budget is not None and not 0 <= budget < math.inf:
        raise UserError("A budget is a number of dollars, zero or more.")


def start_run(
    project: Project,
    program: Callable[[Any], None],
    spec: dict[str, Any],
    terms: Terms,
    *,
    title: str,
    calls: int,
    estimate: float | None,
    user: User | None = None,
) -> Run:
    """An unfinished run of the same work is taken up, with what it has spent counted against the budget.

    So a command that is repeated, or started twice at once, cannot spend its budget twice.
    """
    if terms.budget is not None and estimate is None:
        raise UserError(UNKNOWN_PRICE)
    name = f"{program.__module__}.{program.__qualname__}"
    fingerprint = hashlib.sha256(encode([name, spec])).hexdigest()
    with transaction.atomic():
        Project.objects.select_for_update(no_key=True).get(pk=project.pk)
        same = project.runs.select_for_update(no_key=True).filter(fingerprint=fingerprint)
        run = same.exclude(state__in=ENDED).first()
        run = run or Run(project=project, program=name, spec=spec, fingerprint=fingerprint, started_by=user)
        run.title, run.state, run.message = title, RunState.RUNNING, ""
        run.budget, run.concurrency, run.batch = terms.budget, terms.concurrency, terms.batch
        run.background = terms.background
        run.retry_before = timezone.now() if terms.retry_failed else run.retry_before
        run.planned = run.answered + run.failed + calls
        run.estimate = None if estimate is None else run.spent + estimate
        run.save()
    return run


def is_being_worked_on(run: Run) -> bool:
    return any(map(is_alive, run.holders.all()))


def _change(run: Run, allowed: list[RunState], verb: str, **fields: Any) -> None:
    changed = Run.objects.filter(pk=run.pk, state__in=[*allowed, fields["state"]]).update(**fields)
    run.refresh_from_db()
    if not changed:
        raise UserError(f"Run {run.pk} cannot be {verb}: it is {run.get_state_display().lower()}.")


def pause_run(run: Run, message: str = "") -> None:
    """Calls in flight are still stored. Batches stay with the provider until the run is resumed."""
    _change(run, [RunState.RUNNING], "paused", state=RunState.PAUSED, message=message)


def resume_run(run: Run, budget: float | None) -> None:
    """Hands the run to the workers. The budget is the run's total."""
    check_budget(budget)
    if budget is not None and run.estimate is None:
        raise UserError(UNKNOWN_PRICE)
    stopped = [RunState.PAUSED, RunState.OUT_OF_BUDGET, RunState.STOPPED]
    _change(run, stopped, "resumed", state=RunState.RUNNING, message="", budget=budget, background=True)


def cancel_run(run: Run) -> None:
    """Its answers are kept. Its batches are cancelled, and what they had answered is collected."""
    state = RunState.CANCELLING if run.batch else RunState.CANCELLED
    unfinished = [state for state in RunState if state not in ENDED]
    _change(run, unfinished, "cancelled", state=state, message="", background=True)
