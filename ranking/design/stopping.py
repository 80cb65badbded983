"""Whether the answers so far are enough."""

from enum import StrEnum

from ranking.design.field import Field
from ranking.design.goal import Aim, Goal
from ranking.design.precision import Precision

SETTLED = 1.15  # With no target: errors this many times those of every pair from every rater.
FINE_ENOUGH = 20.0  # Elo. It ends the work with no target where tasks hardly differ.
OUT_OF_REACH = 1.03  # A target that is not met this close to the limit needs more tasks or raters.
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
    Stop.OUT_OF_REACH: "the pairs that are left cannot reach the target precision",
    Stop.BUDGET: "the budget is used up",
    Stop.EXHAUSTED: "no pair is left to ask",
}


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
