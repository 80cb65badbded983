"""Whether the answers so far are enough."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ranking.comparisons import Floats, Mask
from ranking.design.belief import Belief
from ranking.design.field import Field
from ranking.design.gains import aimed_at
from ranking.design.goal import Aim, Goal
from ranking.elo import ELO_PER_UNIT
from ranking.graph import linked_groups
from ranking.pooled import PooledFit
from ranking.tally import Tally
from ranking.uncertainty import MIN_TASKS, Z

FEWEST_PER_MODEL = 10  # Answers, below which an interval is too rough to stop on.
SETTLED = 1.15  # With no target: intervals this many times as wide as endless answers would leave them.
SETTLED_WITHIN_TASKS = 0.35  # The same for `Aim.TASKS`: errors as a share of the spread between tasks.
FINE_ENOUGH = 20.0  # Elo. It ends the work with no target where tasks hardly differ.
OUT_OF_REACH = 1.03  # A target that is not met this close to the limit needs more tasks, not more answers.
# Answers at the default stop in the reference world, for each task and model aimed at.
USUAL = {Aim.LEADERBOARD: 3, Aim.TOP: 6, Aim.MODEL: 8, Aim.TASKS: 11}


class Stop(StrEnum):
    PRECISE = "precise"
    SETTLED = "settled"
    OUT_OF_REACH = "out of reach"
    BUDGET = "budget"
    EXHAUSTED = "exhausted"


STOP_WORDS = {
    Stop.PRECISE: "the target precision is reached",
    Stop.SETTLED: "more answers on these tasks would narrow the intervals little",
    Stop.OUT_OF_REACH: "the target precision needs more tasks, and more answers on these cannot reach it",
    Stop.BUDGET: "the budget is used up",
    Stop.EXHAUSTED: "no pair is left to ask",
}


@dataclass(frozen=True)
class Precision:
    """In Elo, each the mean over the models aimed at."""

    reached: float  # How far the leaderboard's 95% intervals reach either way.
    excess: float  # Their width over the width that endless answers on these tasks would leave.


def precision_of(fit: PooledFit, belief: Belief, tally: Tally, field: Field, goal: Goal) -> Precision | None:
    """None until every model has some answers, and they link all that can be linked."""
    entered = field.entered
    answers = np.bincount(np.append(tally.low, tally.high), np.tile(tally.judged, 2), field.n_models)
    if not entered.any() or answers[entered].min() < FEWEST_PER_MODEL:
        return None
    limit, parts = _limit(field.on_task[:, entered])
    groups = [group for group in linked_groups(tally) if entered[group].any()]
    if not 0 < len(groups) <= parts:
        return None
    if goal.aim == Aim.TASKS:
        errors = _errors(belief.skill_covariance(slice(None)), field.on_task)[field.on_task].mean()
        return Precision(
            Z * ELO_PER_UNIT * errors, SETTLED * errors / (SETTLED_WITHIN_TASKS * fit.task_sd + 1e-9)
        )
    aimed = aimed_at(goal, belief.levels, entered)
    reached = ELO_PER_UNIT * fit.uncertainty().margins()[:, aimed].mean()
    least = fit.task_sd * limit[aimed[entered]].mean() * (field.on_task.any(axis=1).sum() >= MIN_TASKS)
    return Precision(
        float(reached), float(_errors(belief.covariance, entered)[aimed].mean() / (least + 1e-9))
    )


def stop_for(precision: Precision | None, goal: Goal) -> Stop | None:
    if precision is None:
        return None
    if goal.precision is None:
        settled = precision.excess <= SETTLED or precision.reached <= FINE_ENOUGH
        return Stop.SETTLED if settled else None
    if precision.reached <= goal.precision:
        return Stop.PRECISE
    return Stop.OUT_OF_REACH if goal.aim != Aim.TASKS and precision.excess <= OUT_OF_REACH else None


def answers_needed(precision: Precision | None, goal: Goal, answers: int, field: Field) -> int:
    """A rough forecast of the answers at the stop, taking their part of the variance to fall as 1/n."""
    if precision is None or precision.excess > 3:
        places = field.on_task.sum(axis=0)
        usual = USUAL[Aim(goal.aim)] * (goal.top if goal.aim == Aim.TOP else 1)
        return max(
            answers, round(usual * (places.max() if goal.aim in (Aim.TOP, Aim.MODEL) else places.sum()))
        )
    target = precision.excess * goal.precision / precision.reached if goal.precision else SETTLED
    floor = goal.aim != Aim.TASKS
    target = max(target, OUT_OF_REACH * floor)
    return max(answers, round(answers * (precision.excess**2 - floor) / (target**2 - floor)))


def _limit(on_task: Mask) -> tuple[Floats, int]:
    """Each level's error, in spreads between tasks, were every skill known; and the unlinkable parts."""
    shares = on_task / np.maximum(on_task.sum(axis=1, keepdims=True), 1)
    values, axes = np.linalg.eigh(np.diag(on_task.sum(axis=0)) - shares.T @ on_task)
    known = values > 1e-8
    return np.sqrt(axes[:, known] ** 2 @ (1 / values[known])), int((~known).sum())


def _errors(covariance: Floats, among: Mask) -> Floats:
    """The standard error of each score about the mean of these."""
    shares = among / np.maximum(among.sum(axis=-1, keepdims=True), 1)
    with_mean = np.matvec(covariance, shares)
    of_mean = (with_mean * shares).sum(axis=-1, keepdims=True)
    return np.sqrt(np.maximum(np.einsum("...ii->...i", covariance) - 2 * with_mean + of_mean, 0))
