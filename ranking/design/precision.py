"""How precise the answers so far are, beside what all the others could add."""

import math
from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Floats, Mask
from ranking.design.belief import gaps_of, laplacian, of_gaps
from ranking.design.field import Field
from ranking.design.goal import Aim, Goal
from ranking.design.stakes import aimed_at
from ranking.design.turnout import Turnout
from ranking.elo import ELO_PER_UNIT
from ranking.graph import linked_groups
from ranking.pooled import fit_pooled, fit_thin
from ranking.tally import Tally
from ranking.thin.propagation import Posterior
from ranking.thin.sites import expected_precision, owner_of
from ranking.uncertainty import MIN_TASKS, Z

ENOUGH_WITHIN_TASKS = 0.3  # For `Aim.TASKS`, an error of this share of the spread between tasks is the least.


@dataclass(frozen=True)
class Precision:
    """Each is the mean over the models aimed at."""

    reached: float  # How far the leaderboard's 95% intervals reach either way, in Elo.
    excess: float  # The errors over those that every pair from every rater would leave.


def precision_of(
    posterior: Posterior, tally: Tally, field: Field, goal: Goal, turnout: Turnout
) -> Precision | None:
    """None until every model has some answers, and they link all that can be linked."""
    counted, found = turnout.counted, posterior.solution
    groups = [group for group in linked_groups(tally) if counted[group].any()]
    links = field.pairs.sum(axis=0, dtype=np.float64)[np.ix_(counted, counted)]
    if not (turnout.enough and 0 < len(groups) <= counted.sum() - np.linalg.matrix_rank(laplacian(links))):
        return None
    # As on the leaderboard, each group is ranked apart.
    among, margins, ratio = np.zeros((len(groups), field.n_models), bool), np.zeros(field.n_models), 0.0
    for members, group in zip(among, groups, strict=True):
        fit = fit_thin(tally, posterior) if len(group) == field.n_models else fit_pooled(tally.among(group))
        members[group], margins[group] = True, fit.uncertainty().margins().mean(axis=0)
        # The largest group's scale over the posterior's own.
        ratio = ratio or math.sqrt(
            np.trace(fit.covariance) / (_errors(found.covariance, members)[group] ** 2).sum()
        )
    ranked = counted & among.any(axis=0)
    now = _covariances(posterior, found.evidence)
    least = _covariances(posterior, _complete_evidence(posterior, tally, turnout, of_gaps(now[1])))
    if goal.aim == Aim.TASKS:
        on_task = field.on_task & ranked
        error, limit = (_errors(skills, on_task)[on_task].mean() for _, skills in (now, least))
        limit = max(limit, ENOUGH_WITHIN_TASKS * math.sqrt(posterior.task_variance))
        return Precision(float(ELO_PER_UNIT * Z * error * ratio), float(error / limit))
    aimed = aimed_at(goal, found.levels, ranked)
    errors, limits = ((_errors(levels, among) * among).sum(axis=0)[aimed] for levels, _ in (now, least))
    # With few tasks the intervals leave out their spread, and narrow with every answer.
    limits *= field.on_task.any(axis=1).sum() >= MIN_TASKS
    return Precision(float(ELO_PER_UNIT * margins[aimed].mean()), float((errors / (limits + 1e-9)).mean()))


def _complete_evidence(posterior: Posterior, tally: Tally, turnout: Turnout, doubts: Floats) -> Floats:
    """What the sheets would say about each task's skills, had each rater answered every pair."""
    found, raters = posterior.solution, max(turnout.raters, posterior.panel)
    said = np.zeros_like(found.evidence)
    np.add.at(said, (tally.cell, tally.low, tally.high), posterior.precision)
    gaps = gaps_of(found.levels + found.variances.task * found.pulls)
    owners = np.unique(owner_of(posterior.raters, posterior.members)).tolist()
    each = sum(expected_precision(posterior.raters, posterior.habits, one, gaps, doubts) for one in owners)
    sheet = laplacian(said + turnout.left * each / len(owners)) / raters
    return raters * np.linalg.solve(np.eye(tally.n_models) + found.variances.view * sheet, sheet)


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
