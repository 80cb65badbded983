"""What each goal has at stake: the variances that answers are to shrink."""

import math

import numpy as np

from ranking.comparisons import Floats, Mask
from ranking.design.belief import gaps_of, laplacian, of_gaps
from ranking.design.goal import Aim, Goal
from ranking.thin.propagation import Posterior

ALSO_RAN = 0.01  # A model far from the top keeps this weight, so that a bad start is not final.
DOUBT = 1.5  # Stretches the errors when asking who may still be in the top.


def aimed_at(goal: Goal, levels: Floats, entered: Mask) -> Mask:
    """The models whose intervals the goal's precision is about."""
    if goal.aim == Aim.TOP:
        return entered & (levels >= np.sort(levels[entered])[-goal.top :][0])
    if goal.aim == Aim.MODEL and entered[goal.model]:
        return np.arange(len(levels)) == goal.model
    return entered


def level_stakes(goal: Goal, posterior: Posterior, on_task: Mask) -> Floats:
    """The matrix whose product with the levels' covariance has the trace that is to shrink."""
    entered, levels = on_task.sum(axis=0) > 0, posterior.solution.levels
    aimed = aimed_at(goal, levels, entered)
    weights = aimed.astype(np.float64)
    if goal.aim == Aim.TOP:
        last = np.flatnonzero(aimed)[levels[aimed].argmin()]
        # A model contends as far as answers can still move it. The spread between tasks will stay.
        stays = posterior.task_variance / np.maximum(on_task.sum(axis=0), 1)
        doubt = of_gaps(posterior.solution.covariance)[last]
        movable = np.maximum(doubt - stays - stays[last], doubt / 20) + 1e-12
        behind = (levels[last] - levels) ** 2 / movable
        weights = np.maximum(weights, entered * np.maximum(np.exp(-behind / (2 * DOUBT**2)), ALSO_RAN))
    centring = np.eye(len(weights)) - entered / entered.sum()
    if goal.aim == Aim.LEADERBOARD and (spread := centring @ levels * entered).any():
        # Stretching all gaps alike changes no rank, so among many models it is worth few answers.
        centring -= (
            max(0, 1 - math.sqrt(2 / (entered.sum() - 1))) * np.outer(spread, spread) / (spread @ spread)
        )
    return centring.T * weights @ centring


def order_stakes(skills: Floats, covariance: Floats, present: Mask) -> Floats:
    """The same for a task's skills, where what is to shrink is the pairs that it has the wrong way round."""
    variances = of_gaps(covariance) + 1e-9
    weights = np.exp(-(gaps_of(skills) ** 2) / (2 * DOUBT**2 * variances)) / np.sqrt(variances)
    return laplacian(np.triu(weights * present[..., :, None] * present[..., None, :], 1))
