"""`pooled` and `flat`: one Davidson fit of all tasks, whose scores are the models' levels."""

import math
from dataclasses import dataclass

import numpy as np

from ranking.blocks import Block, make_blocks
from ranking.comparisons import Floats
from ranking.hierarchy import Mode, Point, Reduced, find_mode
from ranking.tally import Tally
from ranking.task_variance import TOLERANCE, estimate_variance
from ranking.uncertainty import MIN_TASKS, TaskSampling, Uncertainty


@dataclass(frozen=True)
class PooledFit:
    """The posterior, as a normal distribution around its mode. A model with no vote keeps its prior."""

    n_tasks: int
    blocks: list[Block]
    mode: Mode

    @property
    def scores(self) -> Floats:
        """The levels, which sum to zero."""
        return self.mode.point.shared[:-1].round(9)

    @property
    def task_sd(self) -> float:
        return math.sqrt(self.mode.point.variance)

    @property
    def tie_weight(self) -> float:
        """η."""
        return math.exp(self.mode.point.shared[-1])

    @property
    def covariance(self) -> Floats:
        """The posterior covariance of the scores."""
        return _centred(self.mode.covariance)

    def task_scores(self) -> Floats:
        """(tasks, models): the posterior mean skills. NaN where a model has no vote on a task."""
        skills = np.full((self.n_tasks, len(self.scores)), np.nan)
        for block, pull in zip(self.blocks, self.mode.point.pulls, strict=True):
            skills[block.cells[:, None], block.models] = self.mode.point.skills(block, pull)
        return skills

    def task_posterior(self, task: int) -> tuple[Floats, Floats, Floats]:
        """All models' skills on one task, voted on or not: means, covariance, and covariance with the levels.

        The last has a row for each skill and a column for each level. Neither is centred, so only
        differences between models mean anything.
        """
        point, n_models = self.mode.point, len(self.scores)
        means, own = point.shared[:-1].copy(), point.variance * np.eye(n_models)
        follows = np.eye(n_models, n_models + 1)  # How the skills move with the shared parameters.
        for block, part, pull in zip(self.blocks, self.mode.reduced, point.pulls, strict=True):
            for slot in np.flatnonzero(block.cells == task):
                models, coupling = block.models[slot], point.variance * part.coupling[slot]
                means[models] += point.variance * pull[slot]
                own[np.ix_(models, models)] -= point.variance * coupling[:, :-1]
                follows[np.ix_(models, part.places[slot])] -= coupling
        with_shared = follows @ self.mode.covariance
        return means, own + with_shared @ follows.T, with_shared[:, :-1]

    def influence(self) -> Floats:
        """(tasks, models): each task's part in the scores' error. Its Gram matrix is their covariance."""
        residuals = np.zeros((self.n_tasks, len(self.mode.covariance)))
        for block, part in zip(self.blocks, self.mode.reduced, strict=True):
            residuals[block.cells[:, None], part.places] = self._residuals(part)
        influence = residuals @ self.mode.covariance[:, :-1]
        return influence - influence.mean(axis=1, keepdims=True)

    def uncertainty(self) -> Uncertainty:
        posterior, size = self.mode.covariance, len(self.mode.covariance)
        between_tasks = self.mode.point.variance * posterior @ self.mode.task_spread() @ posterior
        votes = _centred(posterior - between_tasks)
        if sum(len(block.cells) for block in self.blocks) < MIN_TASKS:
            return Uncertainty(votes, None)
        spread, weight, squares = np.zeros((size, size)), np.zeros(size), np.zeros(size)
        for part in self.mode.reduced:
            residuals, own = self._residuals(part), np.einsum("ckk->ck", part.information)
            spread += part.scatter(residuals[:, :, None] * residuals[:, None, :], size)
            weight += part.scatter(own, size)
            squares += part.scatter(own * own, size)
        effective_tasks = (weight**2 / np.maximum(squares, 1e-300))[:-1]
        sandwich = _centred(posterior @ spread @ posterior)
        return Uncertainty(votes, TaskSampling(sandwich, effective_tasks - 1, self.covariance))

    def _residuals(self, part: Reduced) -> Floats:
        """Each task's score vector, enlarged by what the fit absorbed of it (Bell and McCaffrey's CR2)."""
        posterior, residuals = part.gather(self.mode.covariance), -part.gradient
        if np.einsum("cij,cij->c", part.information, posterior).max() < 0.1:
            # With so little leverage, the first term of the series is the inverse root.
            return residuals + np.matvec(part.information, np.matvec(posterior, residuals)) / 2
        root = np.linalg.cholesky(posterior)
        leverages, axes = np.linalg.eigh(root.mT @ part.information @ root)
        enlarged = np.vecmat(np.vecmat(residuals, root), axes) / np.sqrt(np.maximum(1 - leverages, 1e-6))
        return np.linalg.solve(root.mT, np.matvec(axes, enlarged)[..., None])[..., 0]


def fit_pooled(tally: Tally, *, task_sd: float | None = None) -> PooledFit:
    """The hierarchical fit. `task_sd` is estimated unless it is given, and 0 gives `flat`."""
    tally = tally.select(tally.total > 0)
    blocks = make_blocks(tally)
    if task_sd is None and sum(len(block.cells) for block in blocks) == 1:
        task_sd = 0.0  # One task cannot tell a level from a deviation.
    shared, ties = np.zeros(tally.n_models + 1), tally.weights[:, 2].sum()
    shared[-1] = math.log((2 * ties + 0.5) / (tally.total.sum() - ties + 0.5))
    pulls = [np.zeros(block.models.shape) for block in blocks]
    if task_sd is None:
        mode = estimate_variance(blocks, Point(1.0, shared, pulls))
    else:
        mode = find_mode(blocks, Point(task_sd**2, shared, pulls), TOLERANCE)
    return PooledFit(tally.n_cells, blocks, mode)


def _centred(covariance: Floats) -> Floats:
    """The covariance of the levels about their mean, from that of the shared parameters."""
    levels = covariance[:-1, :-1] - covariance[:-1, :-1].mean(axis=0)
    return levels - levels.mean(axis=1, keepdims=True)
