"""Runs of judges."""

import itertools
import logging
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from django.db import transaction
from django.db.models import F

from accounts.errors import UserError
from accounts.models import Project, User
from judging.asking import judging_work
from judging.behaviour import FEWEST_PAIRS, behaviour
from judging.designs import DESIGNS, Scope, Stage
from judging.judges import endpoint_of
from judging.ledger.runs import Terms, pause_run, start_run
from judging.ledger.session import Session, drive
from judging.ledger.work import Settled, Work
from judging.models import Judge, Round, Run, Seat
from judging.modes import MODES
from judging.plans import Plan, make_plan
from judging.questions import Questions

PAUSE_ABOVE = 5  # Dollars still to be spent, above which a one-sided judge pauses its run.
PAUSE_ABOVE_CALLS = 1_000  # In their place, where a price is unknown.
logger = logging.getLogger(__name__)


class BiasWatch:
    """Looks at a judge each time that its answers have grown by half. A run pauses once for each judge."""

    def __init__(self, project: Project, judges: list[Judge]) -> None:
        self._project, self._stored = project, Counter[Judge]()
        self._next = dict.fromkeys(judges, 2 * FEWEST_PAIRS)

    def counting(self, judge: Judge, work: Work) -> Work:
        def store(answers: list[Settled]) -> None:
            work.store(answers)
            self._stored[judge] += len(answers)

        return replace(work, store=store)

    def __call__(self, run: Run) -> None:
        for judge in [judge for judge, due in self._next.items() if self._stored[judge] >= due]:
            self._next[judge] = self._stored[judge] * 3 // 2
            if warning := behaviour(self._project, judge).warning:
                del self._next[judge]
                _flag(run, judge, f"The judge {judge.name!r} {warning}.")


def _flag(run: Run, judge: Judge, message: str) -> None:
    if not Seat.objects.filter(run=run, judge=judge, warned=False).update(warned=True):
        return
    if run.estimate is None:
        at_stake = run.planned - run.answered > PAUSE_ABOVE_CALLS
    else:
        at_stake = run.estimate - run.spent > PAUSE_ABOVE
    if at_stake and endpoint_of(judge).is_remote:
        with suppress(UserError):  # It has stopped already.
            pause_run(run, f"{message} The run was paused before more is spent.")
    else:
        logger.warning(message)


def _round(run: Run, judges: list[Judge], number: int) -> Round:
    if stored := run.rounds.filter(number=number).first():
        return stored
    spent = Run.objects.values_list("spent", flat=True).get(pk=run.pk)
    earlier = list(run.rounds.filter(number__lt=number).values_list("pairs", flat=True))
    left = None if run.budget is None else run.budget - spent
    chosen = DESIGNS[run.spec["design"]](Stage(run.project, judges, run.spec, earlier, left, run.batch))
    fields = {"pairs": {str(pk): pairs for pk, pairs in chosen.pairs.items()}, "note": chosen.note}
    stored, is_new = run.rounds.get_or_create(number=number, defaults=fields)
    if is_new and number:
        calls = 2 * sum(len(pairs or ()) for pairs in chosen.pairs.values()) + chosen.later_calls
        Run.objects.filter(pk=run.pk).update(planned=F("answered") + F("failed") + calls)
    return stored


def _test_call(run: Run, judge: Judge) -> Work:
    """One call ahead of the rest, so that a server with no token probabilities is paid only once."""
    questions = Questions(judge, wordings=run.spec["wordings"])
    work = judging_work(run.project_id, questions, questions.by_lineup(run.spec["lineups"][judge.sampling]))
    return replace(work, jobs=itertools.islice(work.jobs, 1), batches=None)


def judge_clips(session: Session) -> None:
    run = session.run
    judges = list(run.judges.order_by("pk"))
    watch = BiasWatch(run.project, judges)
    unsure = [judge for judge in judges if MODES[judge.mode].probabilities and endpoint_of(judge).is_remote]
    if unsure and not session.work([_test_call(run, judge) for judge in unsure]):
        return
    for number in itertools.count():
        chosen, works = _round(run, judges, number), []
        pairs, session.outcome = chosen.pairs, chosen.note
        for judge in (judge for judge in judges if str(judge.pk) in pairs):
            questions = Questions(judge, batch=run.batch, wordings=run.spec["wordings"])
            lineups = questions.by_lineup(run.spec["lineups"][judge.sampling], pairs[str(judge.pk)])
            works.append(watch.counting(judge, judging_work(run.project_id, questions, lineups)))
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
        title += f" ({plan.spec['design']})" * (plan.spec["design"] != "full")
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
