"""The paper's fit of each task alone (RAVEN-Eval, equation 1), by damped Newton steps on all at once."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ranking.blocks import Block, likelihood, make_blocks
from ranking.comparisons import Comparisons, Floats, Outcome
from ranking.errors import RankingError
from ranking.tally import Tally, tally_by_task

SKILL_PENALTY = 1e-3  # α
TIE_PENALTY = 1e-4  # β
NO_TIES = -60.0  # A log η at which Davidson's model is Bradley-Terry's.
MAX_STEP = 4.0
MAX_ITERATIONS = 200


@dataclass(frozen=True)
class TaskFits:
    scores: Floats  # (tasks, models), centred in each task; NaN where a model was not compared.
    tie_weights: Floats  # η of each task.


def fit_tasks(comparisons: Comparisons) -> TaskFits:
    """Fit each task apart. Rows follow `comparisons.tasks`, and columns `comparisons.models`."""
    return fit_cells(tally_by_task(replace(comparisons, thin=False)))


def fit_votes(first: ArrayLike, second: ArrayLike, outcome: ArrayLike, n_models: int) -> Floats:
    """The scores of one task, from plain votes between model indices. NaN for a model with no vote."""
    a, b, outcomes = (np.asarray(column, dtype=np.int64) for column in (first, second, outcome))
    weights = np.eye(3)[np.minimum(outcomes, Outcome.TIE)]
    weights[a > b] = weights[a > b][:, [1, 0, 2]]
    votes = Tally(1, n_models, 0 * a, np.minimum(a, b), np.maximum(a, b), weights, np.ones(len(a)))
    votes = votes.select(outcomes != Outcome.UNANSWERED)
    return fit_cells(votes.merged(votes.cell, 1)).scores[0]


def fit_cells(tally: Tally, *, model_ties: bool = True) -> TaskFits:
    """Without `model_ties` the fit is plain Bradley-Terry, and a tie is half a win for each side."""
    scores, tie_weights = np.full((tally.n_cells, tally.n_models), np.nan), np.full(tally.n_cells, np.nan)
    for block in make_blocks(tally):
        parameters, _ = solve_block(block, model_ties)
        scores[block.cells[:, None], block.models] = parameters[:, :-1]
        tie_weights[block.cells] = np.exp(parameters[:, -1])
    return TaskFits(scores, tie_weights)


def solve_block(block: Block, model_ties: bool) -> tuple[Floats, Floats]:
    """The optimum and its Hessian. The objective is the paper's times |P|; its ridge centres the skills."""
    cells, size = block.models.shape
    ridge = 2 * np.outer(block.judged, [*[SKILL_PENALTY / size] * size, TIE_PENALTY])
    centre, parameters = np.zeros(size + 1), np.zeros((cells, size + 1))
    if model_ties:
        ties, total = np.add.reduceat(block.ties, block.starts), np.add.reduceat(block.total, block.starts)
        slack = 0.005 * block.judged
        parameters[:, -1] = np.log((2 * ties + slack) / (total - ties + slack))
    else:
        block = replace(block, ties=np.zeros_like(block.ties))
        centre[-1] = parameters[:, -1] = NO_TIES

    def objective(at: Floats) -> tuple[Floats, Floats, Floats]:
        loss, gradient, hessian = likelihood(block, at)
        pull = ridge * (at - centre)
        hessian.reshape(cells, -1)[:, :: size + 2] += ridge
        return loss + np.einsum("ck,ck->c", pull, at - centre) / 2, gradient + pull, hessian

    loss, gradient, hessian = objective(parameters)
    for _ in range(MAX_ITERATIONS):
        step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        length = np.abs(step).max(axis=1, keepdims=True)
        if length.max() < 1e-4:  # Convergence is quadratic, so this last step leaves about 1e-8.
            # Rounding makes models with the same record exactly equal, so that they share a rank.
            return (parameters - step).round(9), hessian
        step *= MAX_STEP / np.maximum(length, MAX_STEP)
        ceiling = loss + 1e-10 * (1 + np.abs(loss))
        loss, gradient, hessian = objective(parameters - step)
        while (worse := loss > ceiling).any():
            step[worse] /= 2
            loss, gradient, hessian = objective(parameters - step)
        parameters -= step
    raise RankingError("The Davidson fit did not converge.")
