"""From comparisons and a method's name to a fit for each group of linked models."""

from dataclasses import dataclass, replace

import numpy as np

from ranking.comparisons import Comparisons, Ints, Mask
from ranking.graph import cell_graphs, linked_groups
from ranking.keys import group_rows
from ranking.limits import check_models
from ranking.methods import Method
from ranking.pooled import PooledFit, fit_pooled
from ranking.tally import Tally, Trust, tally_by_task
from ranking.task_means import Averaging, TaskMeanFit, fit_task_means

Fit = PooledFit | TaskMeanFit

_TRUST = {Method.FULL_TRUST: Trust.FULL, Method.CONFIDENT_ONLY: Trust.CONFIDENT_ONLY}


@dataclass(frozen=True)
class Evidence:
    """The votes as one method reads them."""

    method: Method
    tally: Tally
    cell_task: Ints
    n_tasks: int

    def among(self, models: Ints) -> "Evidence":
        return replace(self, tally=self.tally.among(models))

    def fit(self) -> Fit:
        if self.method in (Method.POOLED, Method.FLAT):
            return fit_pooled(self.tally, task_sd=0.0 if self.method is Method.FLAT else None)
        penalty = 0.0 if self.method is Method.CONSENSUS else 1.0
        model_ties = self.method is not Method.BRADLEY_TERRY
        return fit_task_means(self.tally, Averaging(self.cell_task, self.n_tasks, penalty, model_ties))

    def fit_groups(self) -> list[tuple[Ints, Fit]]:
        """Each group's models and their fit, largest group first."""
        return [(models, self.among(models).fit()) for models in linked_groups(self.tally)]


def as_read_by(comparisons: Comparisons, method: Method) -> Comparisons:
    """Only `pooled` reads a thin design in its own way. The others keep to their definitions."""
    return comparisons if method is Method.POOLED else replace(comparisons, thin=False)


def gather(comparisons: Comparisons, method: Method, finished: Mask | None = None) -> Evidence:
    """`method` is already resolved. `finished` marks the rows of the tasks that their annotator finished."""
    check_models(comparisons)
    if method is Method.CONSENSUS:
        return _finished_sheets(as_read_by(comparisons, method), finished)
    tally = tally_by_task(as_read_by(comparisons, method), _TRUST.get(method, Trust.SCALED))
    return Evidence(method, tally, np.arange(tally.n_cells), tally.n_cells)


def _finished_sheets(comparisons: Comparisons, finished: Mask | None) -> Evidence:
    """One cell for each annotator and task. Unless told, a finished one links all the task's models."""
    sheet, row = group_rows(comparisons.task, comparisons.rater)
    tally = tally_by_task(replace(comparisons, task=sheet, tasks=("",) * len(row)))
    task, n_tasks = comparisons.task[row], len(comparisons.tasks)
    sizes, usable = cell_graphs(tally)
    if finished is None:
        task_sizes, _ = cell_graphs(tally.merged(task[tally.cell], n_tasks))
        usable &= sizes == task_sizes[task]
    else:
        usable &= finished[row]
    return Evidence(Method.CONSENSUS, tally.select(usable[tally.cell]), task, n_tasks)
