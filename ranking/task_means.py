"""The paper's scores, `raven` and `consensus`: fit each task apart, then average over tasks."""

from dataclasses import dataclass, replace

import numpy as np

from ranking.blocks import make_blocks
from ranking.comparisons import Floats, Ints
from ranking.davidson import solve_block
from ranking.keys import group_rows
from ranking.pooled import fit_pooled
from ranking.tally import Tally
from ranking.uncertainty import MIN_TASKS, TaskSampling, Uncertainty


@dataclass(frozen=True)
class Averaging:
    cell_task: Ints  # The task of each cell. For `consensus`, a cell is one annotator on one task.
    n_tasks: int
    penalty: float  # How many standard deviations come off the mean.
    model_ties: bool = True


@dataclass(frozen=True)
class TaskMeanFit:
    tally: Tally
    averaging: Averaging
    # One entry for each task and each of its models.
    task: Ints
    model: Ints
    value: Floats
    cells: Ints  # How many cells the value is the mean of.

    @property
    def counts(self) -> Ints:
        return np.bincount(self.model, minlength=self.tally.n_models)

    @property
    def means(self) -> Floats:
        return self._mean(self.value)

    @property
    def sds(self) -> Floats:
        return np.sqrt(self._mean(self._deviations() ** 2))

    @property
    def scores(self) -> Floats:
        """NaN for a model that is in no cell."""
        return (self.means - self.averaging.penalty * self.sds).round(9)

    def task_scores(self) -> Floats:
        return self._table(self.value, np.nan)

    def influence(self) -> Floats:
        """(tasks, models): the jackknife's deviations, scaled so that their Gram matrix is the covariance."""
        return self._table(self._jackknife(), 0.0)

    def uncertainty(self) -> Uncertainty:
        if np.count_nonzero(np.bincount(self.task)) < MIN_TASKS:
            return Uncertainty(self._vote_covariance(), None)
        # No estimator gets more out of the votes than one fit of them all does. Here a jury counts once.
        together = replace(self.tally.merged(0 * self.tally.cell, 1), judges_per_pair=1.0)
        floor = fit_pooled(together, task_sd=0).covariance
        influence, counts = self.influence(), self.counts
        variance = (self._deviations() ** 2).sum() / max((counts - 1).sum(), 1)
        borrowed = np.diag(variance * (1 + self.averaging.penalty**2 / 2) / counts)
        freedom = counts.astype(np.float64) - 1
        sampling = TaskSampling(influence.T @ influence, freedom, borrowed, self.averaging.penalty)
        return Uncertainty(floor, sampling)

    def _jackknife(self) -> Floats:
        count, deviations = self.counts[self.model], self._deviations()
        rest = np.maximum(count - 1, 1)
        squares = count * (self.sds[self.model] ** 2 - deviations**2 / rest)
        without = -deviations / rest - self.averaging.penalty * np.sqrt(np.maximum(squares, 0) / rest)
        return (self._mean(without)[self.model] - without) * np.sqrt((count - 1) / count)

    def _vote_covariance(self) -> Floats:
        """Each fit's Laplace covariance, carried through the average by the delta method."""
        standardised = self._deviations() / np.maximum(self.sds[self.model], 1e-6)
        slopes = (1 - self.averaging.penalty * standardised) / (self.counts[self.model] * self.cells)
        shares = self._table(slopes, 0.0)[self.averaging.cell_task]
        covariance = np.zeros((self.tally.n_models, self.tally.n_models))
        for block in make_blocks(self.tally):
            size, (_, hessian) = block.models.shape[1], solve_block(block, self.averaging.model_ties)
            weighted = shares[block.cells[:, None], block.models][:, :, None] * (np.eye(size) - 1 / size)
            within = weighted @ np.linalg.inv(hessian)[:, :-1, :-1] @ weighted.mT
            np.add.at(covariance, (block.models[:, :, None], block.models[:, None, :]), within)
        return covariance

    def _deviations(self) -> Floats:
        return self.value - self.means[self.model]

    def _mean(self, values: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.bincount(self.model, values, self.tally.n_models) / self.counts

    def _table(self, values: Floats, absent: float) -> Floats:
        table = np.full((self.averaging.n_tasks, self.tally.n_models), absent)
        table[self.task, self.model] = values
        return table


def fit_task_means(tally: Tally, averaging: Averaging) -> TaskMeanFit:
    tasks, models, values = [np.empty(0, np.int64)], [np.empty(0, np.int64)], [np.empty(0)]
    for block in make_blocks(tally):
        tasks.append(np.repeat(averaging.cell_task[block.cells], block.models.shape[1]))
        models.append(block.models.ravel())
        values.append(solve_block(block, averaging.model_ties)[0][:, :-1].ravel())
    task, model = np.concatenate(tasks), np.concatenate(models)
    entry, row = group_rows(task, model)
    cells = np.bincount(entry)
    value = np.bincount(entry, np.concatenate(values)) / cells
    return TaskMeanFit(tally, averaging, task[row], model[row], value, cells)
