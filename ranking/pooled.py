"""`pooled` and `flat`: one Davidson fit of all tasks, whose scores are the models' levels."""

import math
from dataclasses import dataclass

import numpy as np

from ranking.blocks import Block, make_blocks
from ranking.comparisons import Floats
from ranking.hierarchy import PRIOR_SD, Mode, Point, Reduced, find_mode
from ranking.limits import check_task_sizes
from ranking.tally import Tally
from ranking.task_variance import TOLERANCE, estimate_variances, first_guess
from ranking.thin.propagation import Posterior, propagate
from ranking.thin.scale import on_complete_scale
from ranking.uncertainty import MIN_TASKS, TaskSampling, Uncertainty, gap_errors

PRIOR_SHARE = 0.05  # A gap with more of its variance from the prior than this is not bounded by the votes.


@dataclass(frozen=True)
class PooledFit:
    """The posterior, as a normal distribution around its mode. A model with no vote keeps its prior."""

    n_tasks: int
    blocks: list[Block]
    mode: Mode
    scale_errors: Floats | None = None  # Rows: how far the scores move with a standard error of a variance.

    @property
    def scores(self) -> Floats:
        """The levels, which sum to zero."""
        return self.mode.point.shared[:-1].round(9)

    @property
    def task_sd(self) -> float:
        return math.sqrt(self.mode.point.variances[0])

    @property
    def tie_weight(self) -> float:
        """η on a typical task."""
        return math.exp(self.mode.point.shared[-1])

    @property
    def covariance(self) -> Floats:
        """The posterior covariance of the scores."""
        return _centred(self.mode.covariance)

    def task_scores(self) -> Floats:
        """(tasks, models): the posterior mean skills. NaN where a model has no vote on a task."""
        return self._by_task()[:, :-1]

    def task_tie_weights(self) -> Floats:
        return np.exp(self._by_task()[:, -1])

    def task_posterior(self, task: int) -> tuple[Floats, Floats, Floats]:
        """All models' skills on one task, voted on or not: means, covariance, and covariance with the levels.

        The last has a row for each skill and a column for each level. Neither is centred, so only
        differences between models mean anything.
        """
        point = self.mode.point
        means, own = point.shared.copy(), np.diag(point.variances)
        follows = np.eye(len(means))  # How the task's parameters move with the shared ones.
        for block, (part, pull) in zip(self.blocks, self.mode.parts(), strict=True):
            for slot in np.flatnonzero(block.cells == task):
                places = block.places[slot]
                variances, square = point.variances[places], np.ix_(places, places)
                pinned = variances[:, None] * part.information[slot]
                means[places] += variances * pull[slot]
                own[square] -= pinned * variances
                follows[square] -= pinned
        with_shared = follows @ self.mode.covariance
        return means[:-1], (own + with_shared @ follows.T)[:-1, :-1], with_shared[:-1, :-1]

    def influence(self) -> Floats:
        """(tasks, models): each task's part in the scores' error. Its Gram matrix is their covariance."""
        residuals = np.zeros((self.n_tasks, len(self.mode.covariance)))
        for block, part in zip(self.blocks, self.mode.reduced, strict=True):
            residuals[block.cells[:, None], part.places] = self._residuals(part)
        influence = residuals @ self.mode.covariance[:, :-1]
        return influence - influence.mean(axis=1, keepdims=True)

    def uncertainty(self) -> Uncertainty:
        posterior, size = self.mode.covariance, len(self.mode.covariance)
        between_tasks = posterior @ self.mode.task_spread(self.mode.point.variances) @ posterior
        scale = 0.0 if self.scale_errors is None else self.scale_errors.T @ self.scale_errors
        votes = _centred(posterior - between_tasks) + scale
        prior = _centred(posterior @ posterior) / PRIOR_SD**2
        unbounded = gap_errors(prior) ** 2 > PRIOR_SHARE * gap_errors(self.covariance) ** 2
        if sum(len(block.cells) for block in self.blocks) < MIN_TASKS:
            return Uncertainty(votes, None, unbounded * self._wins(by_task=False))
        spread, weight, squares = np.zeros((size, size)), np.zeros(size), np.zeros(size)
        for part in self.mode.reduced:
            residuals, own = self._residuals(part), np.einsum("ckk->ck", part.information)
            part.add_to(spread, residuals[:, :, None] * residuals[:, None, :])
            part.add_to(weight, own)
            part.add_to(squares, own * own)
        effective_tasks = (weight**2 / np.maximum(squares, 1e-300))[:-1]
        sandwich = _centred(posterior @ spread @ posterior) + scale
        sampling = TaskSampling(
            sandwich, effective_tasks - 1, self.covariance + scale, adaptive=self.scale_errors is not None
        )
        return Uncertainty(votes, sampling, unbounded * self._wins(by_task=True))

    def _wins(self, *, by_task: bool) -> Floats:
        """[i, j] counts the votes, or else the tasks, on which i beat j directly."""
        wins = np.zeros((len(self.scores),) * 2)
        for block in self.blocks:
            low, high = block.places.ravel()[block.low], block.places.ravel()[block.high]
            for winner, loser, margin in ((low, high, block.margin), (high, low, -block.margin)):
                won = margin > 1e-9 if by_task else np.maximum(block.total - block.ties + margin, 0) / 2
                np.add.at(wins.reshape(-1), winner * len(wins) + loser, won.astype(np.float64))
        return wins

    def _by_task(self) -> Floats:
        parameters = np.full((self.n_tasks, len(self.mode.covariance)), np.nan)
        for block, pull in zip(self.blocks, self.mode.point.pulls, strict=True):
            parameters[block.cells[:, None], block.places] = self.mode.point.parameters(block, pull)
        return parameters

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
    """The hierarchical fit. With `task_sd` given, all tasks share one η; 0 gives `flat`."""
    if task_sd is None and tally.raters and tally.total.any():
        return fit_thin(tally, propagate(tally))
    tally = tally.as_votes()
    blocks, shared = make_blocks(tally), first_guess(tally)
    check_task_sizes([block.places for block in blocks])
    if task_sd is None and sum(len(block.cells) for block in blocks) == 1:
        task_sd = 0.0  # One task cannot tell a level from a deviation.
    if task_sd is None:
        mode = estimate_variances(blocks, shared)
    else:
        variances = np.append(np.full(tally.n_models, task_sd**2), 0.0)
        pulls = [np.zeros(block.places.shape) for block in blocks]
        mode = find_mode(blocks, Point(shared, variances, pulls), TOLERANCE)
    return PooledFit(tally.n_cells, blocks, mode)


def fit_thin(tally: Tally, posterior: Posterior) -> PooledFit:
    blocks = make_blocks(tally.without_raters())
    return PooledFit(tally.n_cells, blocks, *on_complete_scale(posterior, blocks))


def _centred(covariance: Floats) -> Floats:
    """The covariance of the levels about their mean, from that of the shared parameters."""
    levels = covariance[:-1, :-1] - covariance[:-1, :-1].mean(axis=0)
    return levels - levels.mean(axis=1, keepdims=True)
