"""Runs of judges."""

import itertools
import logging
from contextlib import suppress

from django.db import transaction

from accounts.errors import UserError
from accounts.models import Project, User
from judging.asking import judging_work
from judging.behaviour import FEWEST_PAIRS, behaviour
from judging.designs import DESIGNS, Scope, Stage
from judging.judges import endpoint_of
from judging.ledger.runs import Terms, pause_run, start_run
from judging.ledger.session import Session, drive
from judging.models import Judge, Run, Seat
from judging.plans import Plan, make_plan
from judging.providers import limits_for
from judging.questions import Pairs, Questions

PAUSE_ABOVE = 5  # Dollars still to be spent, above which a one-sided judge pauses its run.
logger = logging.getLogger(__name__)


class BiasWatch:
    """Looks each time that the answers have grown by half. A run pauses once for each judge."""

    def __init__(self, run: Run, judges: list[Judge]) -> None:
        self._project, self._judges, self._next = run.project, judges, 2 * FEWEST_PAIRS

    def __call__(self, run: Run) -> None:
        if run.answered < self._next:
            return
        self._next = run.answered * 3 // 2
        for judge in self._judges:
            if warning := behaviour(self._project, judge).warning:
                self._flag(run, judge, f"The judge {judge.name!r} {warning}.")

    def _flag(self, run: Run, judge: Judge, message: str) -> None:
        self._judges = [other for other in self._judges if other != judge]
        if not Seat.objects.filter(run=run, judge=judge, warned=False).update(warned=True):
            return
        at_stake = run.estimate is not None and run.estimate - run.spent > PAUSE_ABOVE
        if at_stake and endpoint_of(judge).is_remote:
            with suppress(UserError):
                pause_run(run, f"{message} The run was paused before more is spent.")
        else:
            logger.warning(message)


def _round(run: Run, judges: list[Judge], number: int) -> dict[str, Pairs]:
    if not (chosen := run.rounds.filter(number=number).first()):
        spent = Run.objects.values_list("spent", flat=True).get(pk=run.pk)
        left = None if run.budget is None else run.budget - spent
        pairs = DESIGNS[run.spec["design"]](Stage(run.project, judges, run.spec["lineups"], number, left))
        chosen, _ = run.rounds.get_or_create(
            number=number, defaults={"pairs": {str(k): v for k, v in pairs.items()}}
        )
    return chosen.pairs


def questions_in(run: Run, judge: Judge) -> Questions:
    return Questions(judge, batch=run.batch and limits_for(endpoint_of(judge)).batches)


def judge_clips(session: Session) -> None:
    run = session.run
    judges = list(run.judges.order_by("pk"))
    watch = BiasWatch(run, judges)
    for number in itertools.count():
        pairs, works = _round(run, judges, number), []
        for judge in (judge for judge in judges if str(judge.pk) in pairs):
            questions = questions_in(run, judge)
            lineups = questions.by_lineup(run.spec["lineups"][judge.sampling], pairs[str(judge.pk)])
            works.append(judging_work(run.project_id, questions, lineups))
        if not works or not session.work(works, watch):
            return


def check_price(plan: Plan) -> None:
    if plan.terms.budget is not None and (unknown := [each for each in plan.judges if each.cost is None]):
        raise UserError(
            f"A budget cannot be kept, since the price of {unknown[0].judge.name!r} is unknown. "
            "Enter it on the judge's page, or with `vidjury judge edit --price-input --price-output`. "
            "For a free server, enter 0."
        )


def start_judging(plan: Plan, user: User | None = None) -> Run:
    check_price(plan)
    with transaction.atomic():
        title = ", ".join(each.judge.name for each in plan.judges)
        run = start_run(
            plan.project,
            judge_clips,
            plan.spec,
            plan.terms,
            title=title,
            calls=plan.calls,
            estimate=plan.cost,
            user=user,
        )
        for each in plan.judges:
            # Whoever starts a plan that carries the warning has accepted it.
            Seat.objects.update_or_create(run=run, judge=each.judge, defaults={"warned": each.one_sided})
    return run


def run_judges(project: Project, judges: list[Judge]) -> Run:
    """Plans a full run, and makes it here and now."""
    return drive(start_judging(make_plan(project, judges, Scope(), Terms())))
