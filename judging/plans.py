"""What a run would cost, before anything is spent."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from accounts.models import Project
from catalog.models import Brief
from judging.behaviour import FEWEST_PAIRS, behaviour
from judging.designs import DESIGNS, Scope, Stage, run_spec
from judging.estimates import Load, estimate, load_of, total_cost
from judging.ledger.calls import call_states
from judging.ledger.runs import Terms
from judging.ledger.work import OWN_CONCURRENCY, service_name
from judging.models import CallState, Gate, Gives, Judge
from judging.providers import Estimator, limits_for
from judging.questions import Pairs, Questions, nothing_to_ask

SMALL_SIDE = 512
ASSUMED_SECONDS = {"baseline": 0.2, "local": 20.0}  # To a reply, until some have been timed.
HOSTED_SECONDS = 5.0


@dataclass(frozen=True)
class Choice:
    choice: str
    cost: float | None
    input_tokens: int


@dataclass
class JudgePlan:
    judge: Judge
    price_source: str | None
    total: int = 0
    stored: int = 0  # Answered already, or asked by another judge of this plan.
    failed: int = 0  # And not to be tried again.
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0
    cost_uncached: float | None = 0
    seconds: float | None = None  # None in batches, which a provider finishes within a day.
    timed: bool = False
    cheaper: list[Choice] = field(default_factory=list)
    one_sided: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def relies_on_cache(self) -> bool:
        return (self.cost_uncached or 0) > 1.01 * (self.cost or 0)


@dataclass(frozen=True)
class Plan:
    project: Project
    spec: dict[str, Any]
    terms: Terms
    judges: list[JudgePlan]
    notes: list[str]
    later_calls: int  # A forecast for the rounds after the first.
    later_cost: float | None

    @property
    def calls(self) -> int:
        return sum(each.calls for each in self.judges) + self.later_calls

    @property
    def cost(self) -> float | None:
        return total_cost([*(each.cost for each in self.judges), self.later_cost])

    @property
    def cost_per_call(self) -> float | None:
        """With equal shares for the judges, as in a full run, whatever this plan's design."""
        prices = [each.cost / each.calls for each in self.judges if each.cost is not None and each.calls]
        return fmean(prices) if prices and self.cost is not None else None

    @property
    def is_free(self) -> bool:
        return self.cost == 0


def _cheaper(questions: Questions, loads: list[Load], small: list[Load], in_batches: bool) -> list[Choice]:
    frames = f"frames of {SMALL_SIDE} px"
    options = [(frames, small, in_batches)] if small else []
    if not in_batches and limits_for(questions.endpoint).batches:
        options += [("batch", loads, True), *[(f"{frames}, in batch", small, True)] * bool(small)]
    choices = []
    for label, chosen, batch in options:
        found = estimate(questions, Estimator(questions.endpoint, batch=batch), chosen, cached=not batch)
        choices.append(Choice(label, found.cost, found.input_tokens))
    return choices


def _time(plan: JudgePlan, questions: Questions, terms: Terms) -> None:
    judge = plan.judge
    timed = (
        Gate.objects.filter(name=service_name(questions.endpoint)).values_list("seconds", flat=True).first()
    )
    each = timed or ASSUMED_SECONDS.get(judge.provider, HOSTED_SECONDS)
    tokens = plan.input_tokens + plan.output_tokens
    plan.timed, plan.seconds = (
        timed is not None,
        max(
            plan.calls * each / OWN_CONCURRENCY.get(judge.provider, terms.concurrency),
            60 * plan.calls / judge.requests_per_minute if judge.requests_per_minute else 0,
            60 * tokens / judge.tokens_per_minute if judge.tokens_per_minute else 0,
        ),
    )


def _plan_judge(judge: Judge, spec: dict[str, Any], pairs: Pairs, terms: Terms, seen: set[int]) -> JudgePlan:
    questions = Questions(judge, batch=terms.batch, wordings=spec["wordings"])
    in_batches = questions.in_batches
    plan = JudgePlan(judge, questions.estimator.price_source)
    loads, small, largest = [], [], 0
    for asked in filter(None, questions.by_lineup(spec["lineups"][judge.sampling], pairs)):
        states, wanted = call_states(question.key for question in asked), []
        for question in asked:
            state, mark = states.get(question.key), int(question.key[:15], 16)
            if state == CallState.FAILED and not terms.retry_failed:
                plan.failed += 1
            elif state == CallState.ANSWERED or mark in seen:
                plan.stored += 1
            else:
                seen.add(mark)
                wanted.append(question)
        plan.total, plan.calls = plan.total + len(asked), plan.calls + len(wanted)
        loads += [load_of(questions, wanted)] if wanted else []
        if not judge.native_video:
            small.append(load_of(questions, asked, min(SMALL_SIDE, questions.side)))  # None would be stored.
            videos = {question.first.clip_id: question.first.video for question in asked}.values()
            largest = max(largest, *(max(video.width, video.height) for video in videos))
    likely = estimate(questions, questions.estimator, loads, cached=not in_batches)
    plan.input_tokens, plan.output_tokens, plan.cost = likely.input_tokens, likely.output_tokens, likely.cost
    plan.cost_uncached = estimate(questions, questions.estimator, loads, cached=False).cost
    if plan.cost != 0:
        choices = _cheaper(questions, loads, small * (min(largest, questions.side) > SMALL_SIDE), in_batches)
        plan.cheaper = [c for c in choices if (c.cost or c.input_tokens) < (plan.cost or plan.input_tokens)]
    if not in_batches:
        _time(plan, questions, terms)
    if terms.batch and not in_batches:
        plan.notes.append("has no batch API, and is called directly")
    if questions.side < min(largest, judge.frame_size or largest):
        plan.notes.append(f"gets frames of at most {questions.side:,} px, to fit its provider's limits")
    return plan


def make_plan(project: Project, judges: list[Judge], scope: Scope, terms: Terms) -> Plan:
    """For a design in rounds, this covers the first and forecasts the rest."""
    spec, judges = run_spec(project, judges, scope), list(dict.fromkeys(judges))
    in_order = sorted(judges, key=lambda judge: judge.pk)
    chosen = DESIGNS[scope.design](Stage(project, in_order, spec, [], terms.budget, terms.batch))
    first_round = chosen.pairs
    plans, seen = [], dict[str, set[int]]()
    for judge in judges:
        pairs = first_round.get(judge.pk, [])
        plans.append(plan := _plan_judge(judge, spec, pairs, terms, seen.setdefault(judge.model_id, set())))
        so_far = behaviour(project, judge)
        plan.one_sided = bool(so_far.warning)
        if so_far.warning:
            plan.notes.append(so_far.warning)
        elif (
            plan.seconds is None
            and plan.calls
            and judge.gives == Gives.VERDICTS
            and so_far.pairs < FEWEST_PAIRS
        ):
            plan.notes.append("is untried, and batches would show a bias late: run one task directly first")
    if idle := [plan for plan in plans if not plan.total and plan.judge.pk in first_round]:
        raise nothing_to_ask(idle[0].judge)
    briefs = {brief for lineups in spec["lineups"].values() for brief, _ in lineups}
    bare = briefs.intersection(
        Brief.objects.filter(task__project=project, prompt="").values_list("pk", flat=True)
    )
    notes = [f"{len(bare):,} of {len(briefs):,} tasks have no prompt for the judges to go by."] * bool(bare)
    notes += [chosen.note] * bool(chosen.note)
    return Plan(project, spec, terms, plans, notes, chosen.later_calls, chosen.later_cost)
