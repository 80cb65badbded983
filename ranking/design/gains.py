"""How much each pair is expected to teach about what the goal aims at."""

import numpy as np

from ranking.comparisons import Floats, Ints, Mask
from ranking.design.belief import Belief, of_gaps
from ranking.design.goal import Aim, Goal

ALSO_RAN = 0.01  # A model far from the top keeps this weight, so that a bad start is not final.
DOUBT = 1.5  # Stretches the errors when asking who may still be in the top.


def aimed_at(goal: Goal, levels: Floats, entered: Mask) -> Mask:
    """The models whose intervals the goal's precision is about."""
    if goal.aim == Aim.TOP:
        return entered & (levels >= np.sort(levels[entered])[-goal.top :][0])
    if goal.aim == Aim.MODEL and entered[goal.model]:
        return np.arange(len(levels)) == goal.model
    return entered


def stakes(goal: Goal, belief: Belief, on_task: Mask, task_sd: float) -> Floats:
    """The matrix whose product with the levels' covariance has the trace that is to shrink."""
    entered = on_task.sum(axis=0) > 0
    aimed = aimed_at(goal, belief.levels, entered)
    weights = aimed.astype(np.float64)
    if goal.aim == Aim.TOP:
        last = np.flatnonzero(aimed)[belief.levels[aimed].argmin()]
        # A model contends as far as answers can still move it. The spread between tasks will stay.
        stays, doubt = task_sd**2 / np.maximum(on_task.sum(axis=0), 1), of_gaps(belief.covariance)[last]
        movable = np.maximum(doubt - stays - stays[last], doubt / 20) + 1e-12
        behind = (belief.levels[last] - belief.levels) ** 2 / movable
        weights = np.maximum(weights, entered * np.maximum(np.exp(-behind / (2 * DOUBT**2)), ALSO_RAN))
    centring = np.eye(len(weights)) - entered / entered.sum()
    return centring.T * weights @ centring


def level_gains(belief: Belief, tasks: Ints | int, stakes: Floats) -> Floats:
    follows = belief.follows[tasks]
    with_levels = follows @ belief.covariance
    variances = of_gaps(belief.own[tasks] + with_levels @ follows.mT)
    return of_gaps(with_levels @ stakes @ with_levels.mT) * belief.worth(_gaps(belief, tasks), variances)


def order_gains(belief: Belief, tasks: Ints | int, present: Mask) -> Floats:
    """The fall in the number of pairs that a task's own ranking is expected to have the wrong way round."""
    covariance, gaps = belief.skill_covariance(tasks), _gaps(belief, tasks)
    variances = of_gaps(covariance) + 1e-9
    weights = np.exp(-(gaps**2) / (2 * DOUBT**2 * variances)) / np.sqrt(variances)
    weights *= present[..., :, None] & present[..., None, :] & ~np.eye(gaps.shape[-1], dtype=bool)
    laplacian = np.eye(gaps.shape[-1]) * weights.sum(axis=-1, keepdims=True) - weights
    return of_gaps(covariance @ laplacian @ covariance) * belief.worth(gaps, variances)


def _gaps(belief: Belief, tasks: Ints | int) -> Floats:
    means = belief.means[tasks]
    return means[..., :, None] - means[..., None, :]
