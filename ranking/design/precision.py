"""How precise the answers so far are, beside what all the others could add."""

import math
from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Floats, Mask
from ranking.design.belief import gaps_of, laplacian, of_gaps
from ranking.design.field import Field
from ranking.design.goal import Aim, Goal
from ranking.design.stakes import aimed_at
from ranking.elo import ELO_PER_UNIT
from ranking.graph import linked_groups
from ranking.pooled import fit_thin
from ranking.tally import Tally
from ranking.thin.propagation import Posterior
from ranking.thin.sites import expected_precision
from ranking.uncertainty import MIN_TASKS, Z

FEWEST_PER_MODEL = 10  # Answers, below which an interval is too rough to stop on.
ENOUGH_WITHIN_TASKS = 0.3  # For `Aim.TASKS`, an error of this share of the spread between tasks is the least.


@dataclass(frozen=True)
class Precision:
    """Each is the mean over the models aimed at."""

    reached: float  # How far the leaderboard's 95% intervals reach either way, in Elo.
    excess: float  # The errors over those that every pair from every rater would leave.


def precision_of(
    posterior: Posterior, tally: Tally, field: Field, goal: Goal, raters: int
) -> Precision | None:
    """None until every model has some answers, and they link all that can be linked."""
    entered = field.entered
    answers = np.bincount(np.append(tally.low, tally.high), np.tile(tally.judged, 2), field.n_models)
    if not entered.any() or answers[entered].min() < FEWEST_PER_MODEL:
        return None
    parts = entered.sum() - np.linalg.matrix_rank(laplacian(field.pairs.sum(axis=0, dtype=np.float64)))
    if not 0 < sum(entered[group].any() for group in linked_groups(tally)) <= parts:
        return None
    fit, found = fit_thin(tally, posterior), posterior.solution
    evidence = found.evidence, _complete_evidence(posterior, tally, field, max(raters, posterior.panel))
    if goal.aim == Aim.TASKS:
        now, least = (
            _errors(_covariances(posterior, each)[1], field.on_task)[field.on_task].mean()
            for each in evidence
        )
        ratio = math.sqrt(fit.mode.covariance[0, 0] / found.covariance[0, 0])  # Of the two fits' scales.
        reached = Z * ratio * now
        least = max(least, ENOUGH_WITHIN_TASKS * math.sqrt(posterior.task_variance))
    else:
        aimed = aimed_at(goal, found.levels, entered)
        now, least = (_errors(_covariances(posterior, each)[0], entered)[aimed].mean() for each in evidence)
        reached = fit.uncertainty().margins()[:, aimed].mean()
        # With few tasks the intervals leave out their spread, and narrow with every answer.
        least *= field.on_task.any(axis=1).sum() >= MIN_TASKS
    return Precision(float(ELO_PER_UNIT * reached), float(now / (least + 1e-9)))


def _complete_evidence(posterior: Posterior, tally: Tally, field: Field, raters: int) -> Floats:
    """What the sheets would say about each task's skills, had each rater answered every pair."""
    found = posterior.solution
    left, said = np.zeros((2, *found.evidence.shape))
    np.add.at(left, field.task, raters * field.pairs)
    np.subtract.at(left, (tally.cell, tally.low, tally.high), tally.judged)
    np.add.at(said, (tally.cell, tally.low, tally.high), posterior.precision)
    gaps = gaps_of(found.levels + found.variances.task * found.pulls)
    doubts = of_gaps(_covariances(posterior, found.evidence)[1])
    owners = np.unique(posterior.raters.rater * posterior.raters.both_orders).tolist()
    each = sum(expected_precision(posterior.raters, posterior.habits, one, gaps, doubts) for one in owners)
    sheet = laplacian(said + np.maximum(left, 0) * each / len(owners)) / raters
    return raters * np.linalg.solve(np.eye(field.n_models) + found.variances.view * sheet, sheet)


def _covariances(posterior: Posterior, evidence: Floats) -> tuple[Floats, Floats]:
    """Of the levels, and of each task's skills as the raters see them on average."""
    variances, eye = posterior.solution.variances, np.eye(evidence.shape[-1])
    on_levels = np.linalg.solve(eye + variances.task * evidence, evidence)
    levels = np.linalg.inv(on_levels.sum(axis=0) + eye / variances.level)
    follows = eye - posterior.task_variance * on_levels
    return levels, posterior.task_variance * follows + follows @ levels @ follows


def _errors(covariance: Floats, among: Mask) -> Floats:
    """The standard error of each score about the mean of these."""
    shares = among / np.maximum(among.sum(axis=-1, keepdims=True), 1)
    with_mean = np.matvec(covariance, shares)
    of_mean = (with_mean * shares).sum(axis=-1, keepdims=True)
    return np.sqrt(np.maximum(np.einsum("...ii->...i", covariance) - 2 * with_mean + of_mean, 0))
