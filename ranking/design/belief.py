"""The pooled fit's posterior as a normal distribution, and what one more comparison would take off it.

Given the levels, tasks are independent: a task's skills are `follows` × the levels, plus a part of its
own. So a comparison updates two small matrices, whatever the number of tasks.
"""

from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Floats, Ints
from ranking.pooled import PooledFit


@dataclass(frozen=True)
class Belief:
    """`expect` narrows the covariances in place. The means wait for the next fit."""

    levels: Floats
    covariance: Floats  # Of the levels.
    means: Floats  # (tasks, models)
    own: Floats  # (tasks, models, models): the skills' covariance, were the levels known.
    follows: Floats  # (tasks, skills, levels)
    tie_weight: float

    def skill_covariance(self, tasks: Ints | int | slice) -> Floats:
        follows = self.follows[tasks]
        return self.own[tasks] + follows @ self.covariance @ follows.mT

    def worth(self, gap: Floats, variance: Floats) -> Floats:
        """An answer takes this, times its squared covariance with the gap, off any quantity's variance.

        Doubt about the gap flattens the response curve, as in MacKay's (1992) moderated logistic.
        """
        flattening = 1 + variance * 0.75 / (2 + self.tie_weight)
        both = 2 * np.cosh(gap / (2 * np.sqrt(flattening)))
        return (4 + both * self.tie_weight) / (4 * (both + self.tie_weight) ** 2 * flattening)

    def expect(self, task: int, low: int, high: int) -> None:
        """Counts on an answer that has yet to come, so that the same doubt is not paid for twice."""
        own, follows = self.own[task], self.follows[task]
        with_own, slope = own[low] - own[high], follows[low] - follows[high]
        with_levels = self.covariance @ slope
        shared = slope @ with_levels
        variance = with_own[low] - with_own[high] + shared
        total = 1 / self.worth(self.means[task, low] - self.means[task, high], variance)
        step = with_own[:, None] / (total - shared)
        own -= step * with_own
        follows -= step * slope
        self.covariance[:] -= with_levels[:, None] * (with_levels / total)


def belief_of(fit: PooledFit) -> Belief:
    point = fit.mode.point
    size = len(point.shared)
    means, follows = np.tile(point.shared, (fit.n_tasks, 1)), np.tile(np.eye(size), (fit.n_tasks, 1, 1))
    for block, (part, pull) in zip(fit.blocks, fit.mode.parts(), strict=True):
        means[block.cells[:, None], block.places] = point.parameters(block, pull)
        square = block.cells[:, None, None], block.places[:, :, None], block.places[:, None, :]
        follows[square] -= point.variances[block.places][:, :, None] * part.information
    skills = follows[:, :-1, :-1].copy()
    covariance = fit.mode.covariance[:-1, :-1].copy()
    return Belief(fit.scores, covariance, means[:, :-1], skills * fit.task_sd**2, skills, fit.tie_weight)


def of_gaps(covariance: Floats) -> Floats:
    """[..., i, j] is the variance of i less j."""
    variances = np.einsum("...ii->...i", covariance)
    return variances[..., :, None] + variances[..., None, :] - 2 * covariance
