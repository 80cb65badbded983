"""The thin posterior as a normal distribution, and what one more comparison would take off it.

Given the levels, tasks are independent, and given a task's skills, so are its raters' views. So a hand
updates a few small matrices, whatever the number of tasks and raters.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ranking.comparisons import Floats, Ints, Mask
from ranking.round_robin import Pair
from ranking.tally import Tally
from ranking.thin.propagation import Posterior
from ranking.thin.sites import expected_precision


@dataclass(frozen=True)
class Outlook:
    """What one rater is thought to see. Each array starts with the axes of the tasks asked for."""

    skills: Floats  # The means, for all raters.
    skill_covariance: Floats
    views: Floats
    view_covariance: Floats
    with_skills: Floats  # (views, skills): their covariance.
    with_levels: Floats


class _Rows(NamedTuple):
    task: Ints
    low: Ints
    high: Ints
    precision: Floats
    low_offset: Floats  # The rater's view less the skill.
    high_offset: Floats

    def take(self, kept: Mask) -> "_Rows":
        rows = np.flatnonzero(kept)
        return _Rows._make(column[rows] for column in self)


class Belief:
    """`expect` narrows the covariances. The means wait for the next fit."""

    def __init__(self, tally: Tally, posterior: Posterior) -> None:
        found = posterior.solution
        self.posterior, self.levels, self.covariance = posterior, found.levels, found.covariance
        _, self._task_variance, self._view_variance = found.variances
        self._skills = found.levels + self._task_variance * found.pulls
        self._evidence, self._follows = found.evidence.copy(), found.follows.copy()
        self._information, self._eye = np.linalg.inv(found.covariance), np.eye(tally.n_models)
        offsets = self._view_variance * found.view_pulls
        self._fitted = _Rows(tally.cell, tally.low, tally.high, posterior.precision, *offsets)
        self._rows: dict[int, _Rows] = {}  # Each rater's, with those that are counted on.

    def outlook(self, rater: int, tasks: Ints | int) -> Outlook:
        (own, offsets), follows = self._sheets(rater, tasks), self._follows[tasks]
        with_levels = follows @ self.covariance
        skill_covariance = self._task_variance * follows + with_levels @ follows
        view_follows = np.linalg.inv(self._eye + self._view_variance * own)
        with_skills, skills = view_follows @ skill_covariance, self._skills[tasks]
        view_covariance = self._view_variance * view_follows + with_skills @ view_follows
        return Outlook(
            skills,
            skill_covariance,
            skills + offsets,
            view_covariance,
            with_skills,
            view_follows @ with_levels,
        )

    def precision(self, rater: int, gaps: Floats, doubts: Floats) -> Floats:
        """What the rater's answer is expected to say about each gap."""
        return expected_precision(self.posterior.raters, self.posterior.habits, rater, gaps, doubts)

    def expect(self, rater: int, task: int, pairs: list[Pair], precisions: Floats) -> None:
        """Counts on answers that have yet to come, so that the same doubt is not paid for twice."""
        before, offsets = self._sheets(rater, task)
        low, high = np.array(pairs).T
        added = _Rows(np.full(len(low), task), low, high, precisions, offsets[low], offsets[high])
        self._rows[rater] = _Rows._make(map(np.append, self._rows[rater], added))
        gaps = self._eye[low] - self._eye[high]
        own = np.array([before, before + gaps.T * precisions @ gaps])
        said = np.linalg.solve(self._eye + self._view_variance * own, own)
        self._information -= self._follows[task] @ self._evidence[task]
        self._evidence[task] += said[1] - said[0]
        self._follows[task] = np.linalg.inv(self._eye + self._task_variance * self._evidence[task])
        self._information += self._follows[task] @ self._evidence[task]
        self.covariance = np.linalg.inv(self._information)

    def _sheets(self, rater: int, tasks: Ints | int) -> tuple[Floats, Floats]:
        """The information in the rater's own answers on these distinct tasks, and their views' offsets."""
        if rater not in self._rows:
            self._rows[rater] = self._fitted.take(self.posterior.raters.rater == rater)
        slots, shape, models = np.full(len(self._skills), -1), np.shape(tasks), len(self.levels)
        slots[tasks] = np.arange(np.size(tasks)).reshape(shape)
        rows = self._rows[rater].take(slots[self._rows[rater].task] >= 0)
        slot = slots[rows.task]
        own, offsets = np.zeros((np.size(tasks), models, models)), np.zeros((np.size(tasks), models))
        np.add.at(own, (slot, rows.low, rows.high), rows.precision)
        offsets[slot, rows.low], offsets[slot, rows.high] = rows.low_offset, rows.high_offset
        return laplacian(own).reshape(*shape, models, models), offsets.reshape(*shape, models)


def laplacian(weights: Floats) -> Floats:
    """The matrix whose quadratic form is Σ weights[i, j] × (i less j)²."""
    both_ways = weights + weights.mT
    return np.eye(weights.shape[-1]) * both_ways.sum(axis=-1, keepdims=True) - both_ways


def gaps_of(means: Floats) -> Floats:
    return means[..., :, None] - means[..., None, :]


def of_gaps(covariance: Floats) -> Floats:
    """[..., i, j] is the variance of i less j."""
    variances = covariance.diagonal(axis1=-2, axis2=-1)
    return variances[..., :, None] + variances[..., None, :] - 2 * covariance
