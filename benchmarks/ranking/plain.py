"""The paper's way, written plainly: each task alone, by SciPy's L-BFGS-B with analytic gradients.

It shares no code with the product, and is both the speed baseline and the tests' oracle.
"""

from itertools import pairwise

import numpy as np
from scipy.optimize import minimize

ALPHA, BETA = 1e-3, 1e-4
OPTIONS = {"maxiter": 1000, "ftol": 1e-11, "gtol": 1e-6}


def objective(parameters, a, b, weights, pairs):
    """Equation 1 of RAVEN-Eval and its gradient. `weights` has the columns a wins, b wins and tie."""
    skills, log_tie = parameters[:-1] - parameters[:-1].mean(), parameters[-1]
    size, half = len(skills), (skills[a] - skills[b]) / 2
    logits = np.stack([half, -half, np.full(len(a), log_tie)], axis=1)
    log_chances = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
    value = -(weights * log_chances).sum() / pairs + ALPHA / size * skills @ skills + BETA * log_tie**2
    excess = (weights.sum(axis=1, keepdims=True) * np.exp(log_chances) - weights) / pairs
    lead = (excess[:, 0] - excess[:, 1]) / 2
    slopes = np.bincount(a, lead, size) - np.bincount(b, lead, size) + 2 * ALPHA / size * skills
    return value, np.append(slopes, excess[:, 2].sum() + 2 * BETA * log_tie)


def fit_task(a, b, weights, pairs, n_models, options=OPTIONS):
    """One task's scores, with NaN for the models that it does not hold."""
    models, places = np.unique([a, b], return_inverse=True)
    arguments = (*places.reshape(2, -1), weights, pairs)
    found = minimize(objective, np.zeros(len(models) + 1), arguments, "L-BFGS-B", jac=True, options=options)
    scores = np.full(n_models, np.nan)
    scores[models] = found.x[:-1] - found.x[:-1].mean()
    return scores


def raven(tally):
    """Mean less standard deviation over the tasks of a tally."""
    bounds = np.searchsorted(tally.cell, np.arange(tally.n_cells + 1))
    tasks = [slice(start, stop) for start, stop in pairwise(bounds) if stop > start]
    scores = [
        fit_task(tally.low[t], tally.high[t], tally.weights[t], tally.judged[t].sum(), tally.n_models)
        for t in tasks
    ]
    return np.nanmean(scores, axis=0) - np.nanstd(scores, axis=0)
