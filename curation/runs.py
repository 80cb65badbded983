"""Planning, starting and carrying out an order, through the ledger."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction

from accounts.errors import UserError
from accounts.models import Project, User
from catalog.briefs import plain_text
from curation.asking import Ask, asking_work, lmm_jobs
from curation.candidates import candidates_of, find_candidates
from curation.generation.hosted import UNCONFIRMED
from curation.generation.shots import Shot, shooting_works
from curation.models import Candidate, Standing, Verdict
from curation.orders import Options, Order, find_lmm
from curation.step import Pool, Step
from curation.steps import RECIPES
from judging.ledger.calls import chunked, stored_calls
from judging.ledger.keys import key_of
from judging.ledger.runs import Terms, start_run
from judging.ledger.session import Session
from judging.ledger.work import Job
from judging.models import CallState, Run


@dataclass(frozen=True)
class Line:
    step: str
    title: str
    model: str
    calls: int
    stored: int  # Answered before, so free.
    failed: int  # Before, and not to be tried again.
    cost: float | None


@dataclass(frozen=True)
class Plan:
    order: Order
    terms: Terms
    lines: list[Line]
    notes: list[str]

    @property
    def calls(self) -> int:
        return sum(line.calls for line in self.lines)

    @property
    def cost(self) -> float | None:
        costs = [line.cost for line in self.lines if line.cost is not None]
        return sum(costs) if len(costs) == len(self.lines) else None

    @property
    def mark(self) -> str:
        """Equal for plans that call the same models as often, at the same cost."""
        return key_of(repr(self.lines).encode())


def make_order(project: Project, recipe: str, user: User | None = None, **given: Any) -> Order:
    """Options that the recipe does not read are left out, so that they cannot split one run into two."""
    given = {name: given[name] for name in RECIPES[recipe].options if given.get(name) is not None}
    given["theme"] = plain_text(given.get("theme", ""))
    options = Options(**given)
    return Order(project, recipe, options, find_lmm(project, options.lmm, user) if options.lmm else None)


def _pool(order: Order, retrying: bool = False) -> Pool:
    recipe = RECIPES[order.recipe]
    if recipe.is_for_clips:
        return []
    names, steps = order.options.tasks, {step.name for step in recipe.steps}
    standings = [Standing.OPEN, Standing.FAILED]
    pool = find_candidates(order.project, names) if names else candidates_of(order.project)
    return [
        each
        for each in pool
        if each.standing in standings and recipe.covers(each)
        if each.standing == Standing.OPEN or (retrying and each.setback and each.setback.step in steps)
    ]


def _asks(order: Order, step: Step, pool: Pool) -> Iterator[Ask] | None:
    """None where there is nothing to ask, so that such a step needs no LMM."""
    asks = iter(step.ask(order, pool) if step.ask else ())
    if not (first := next(asks, None)):
        return None
    if not order.endpoint:
        raise UserError(f'The step "{step.title}" needs an LMM. Name one, as PROVIDER:MODEL or by a judge.')
    return itertools.chain([first], asks)


def _line(step: Step, model: str, jobs: Iterable[Job], order: Order, terms: Terms) -> Line:
    counts, costs = Counter[str](), []
    for chunk in chunked(jobs):
        stored = stored_calls(job.key for job in chunk)
        for job in chunk:
            call = stored.get(job.key)
            held = call and call.text.startswith(UNCONFIRMED) and not order.options.resubmit
            if call and call.state == CallState.ANSWERED:
                counts["stored"] += 1
            elif call and call.state == CallState.FAILED and (held or not terms.retry_failed):
                counts["failed"] += 1
            else:
                costs.append(job.cost)
    known = [cost for cost in costs if cost is not None]
    cost = sum(known) if len(known) == len(costs) else None
    return Line(step.name, step.title, model, len(costs), counts["stored"], counts["failed"], cost)


def _shooting_lines(step: Step, shots: list[Shot], plan: Plan) -> None:
    for name in dict.fromkeys(shot.generator.name for shot in shots):
        own = [shot for shot in shots if shot.generator.name == name]
        jobs = (shot.job() for shot in own if shot.is_possible)
        plan.lines.append(_line(step, name, jobs, plan.order, plan.terms))
        left = {(shot.owner.name, shot.commission.type) for shot in own if not shot.is_possible}
        for kind, count in Counter(kind for _, kind in left).items():
            plan.notes.append(f"Tasks that {name} cannot do ({kind}), and is not given: {count:,}.")


def make_plan(order: Order, terms: Terms) -> Plan:
    """Nothing is spent or stored. A later step is priced as if every task got past the LMM's checks."""
    terms = replace(terms, retry_failed=terms.retry_failed or order.options.resubmit)
    plan, trial = Plan(order, terms, [], []), replace(order, planning=True)
    recipe, pool = RECIPES[order.recipe], _pool(order, terms.retry_failed)
    if recipe.is_for_clips:
        order.tasks()  # Refuses a name that is not there.
    elif order.recipe == "mine" and not order.project.sources.exists():
        raise UserError("There is no source video to mine. Add one first.")
    idle = "tasks" in recipe.options and not recipe.is_for_clips
    for step in recipe.steps:
        pool += step.seed(trial) if step.seed else []
        share = step.share(pool)
        idle &= not share
        _shooting_lines(step, list(step.shoot(trial, share)) if step.shoot else [], plan)
        if (asks := _asks(trial, step, share)) and order.endpoint:
            plan.lines.append(_line(step, order.lmm, lmm_jobs(order.endpoint, asks), order, terms))
        for each in share:
            each.passed.add(step.name)
        if step.foresee:
            seen = set(map(id, share))
            pool = [each for each in pool if id(each) not in seen] + step.foresee(trial, share)
    if idle:
        plan.notes.append("No open candidate needs this step. To work on imported tasks, take them in first.")
    if any(line.step == "mine" for line in plan.lines):
        plan.notes.append("The steps after mining are priced for one segment in every 30 s of video.")
    return plan


def start(plan: Plan, user: User | None = None) -> Run:
    order, recipe = plan.order, RECIPES[plan.order.recipe]
    with transaction.atomic():
        sizes: dict[str, Any] = {"title": recipe.title, "calls": plan.calls, "estimate": plan.cost}
        run = start_run(order.project, curate, order.spec(), plan.terms, user=user, **sizes)
        for step in recipe.steps:
            Candidate.objects.bulk_create(step.seed(order) if step.seed else [])
        for each in _pool(order, retrying=True) if plan.terms.retry_failed else []:
            if Candidate.objects.filter(pk=each.pk, standing=Standing.FAILED).update(standing=Standing.OPEN):
                each.findings.filter(result=Verdict.FAILED).delete()
    return run


def _shoot(session: Session, order: Order, shots: Iterable[Shot]) -> bool:
    """Jobs that a service already has come first, so that they count against the budget before new ones."""
    jobs = [shot.job() for shot in shots if shot.is_possible]
    submitted = {key for key, call in stored_calls(job.key for job in jobs).items() if call.handle}
    groups = ([job for job in jobs if (job.key in submitted) == first] for first in (True, False))
    return all(session.work(shooting_works(group, order.options.resubmit)) for group in groups if group)


def curate(session: Session) -> None:
    order = Order.from_spec(session.run.project, session.run.spec)
    for step in RECIPES[order.recipe].steps:
        share = step.share(_pool(order))
        if step.shoot and not _shoot(session, order, step.shoot(order, share)):
            return
        asks = _asks(order, step, share)
        if asks and order.endpoint and not session.work([asking_work(order.endpoint, asks)]):
            return
        if step.settle:
            step.settle(order, step.share(_pool(order)))


PROGRAM = f"{__name__}.{curate.__name__}"
