"""Expectation propagation (Minka 2001), inside Newton steps on the variances of skills and of views."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ranking.comparisons import Floats, Ints, Mask
from ranking.errors import RankingError
from ranking.hierarchy import PRIOR_SD
from ranking.limits import check_thin_size
from ranking.tally import Raters, Tally
from ranking.task_variance import MAX_SD
from ranking.thin.layers import Sheets, Solution, Variances
from ranking.thin.sites import Answers, Habits

START = np.array([2.5, 0.6])  # The variances of skills and of views.
LEVEL_PRIOR = 2, 4.0  # The levels' variance starts from this many made-up levels, of this variance.
PROBE = 0.3  # A step in the log of a variance, to see how sharply the answers settle it.
LEAST_CURVATURE = 0.25  # About what the prior alone gives that logarithm.
NEAR_ENOUGH = 0.1  # Standard errors.
TOLERANCE = 2e-3  # Of the gaps: a third of an Elo point.
MAX_SWEEPS = 2000
DAMPED_AFTER = 10  # Sweeps. Answers that never contradict each other can set off a cycle.
MEMBER = 0.05  # A rater with less than this of the mean number of answers is no part of the panel.


@dataclass(frozen=True)
class Posterior:
    raters: Raters
    habits: Habits
    precision: Floats  # What each row says about its gap.
    solution: Solution
    probes: list[Solution]  # The same with one variance moved.
    reaches: Floats  # (errors, probes): mixes of the probes' moves that are independent standard errors.

    @cached_property
    def members(self) -> Ints:
        raters, counts = np.unique(self.raters.rater, return_counts=True)
        return raters[counts * len(raters) >= MEMBER * counts.sum()]

    @property
    def panel(self) -> int:
        return max(1, len(self.members))

    @property
    def task_variance(self) -> float:
        """Of a model between tasks, as the raters see it on average."""
        return self.solution.variances.task + self.solution.variances.view / self.panel


class Settled(NamedTuple):
    state: Floats  # The rows' precisions and forces, the habits, and the log of the levels' variance.
    variances: Floats
    slope: Floats  # Of the log posterior, in the logs of the variances.


class Propagation:
    def __init__(self, tally: Tally, raters: Raters) -> None:
        self.sheets, self.answers, self.rows = Sheets(tally, raters.rater), Answers(raters), len(tally.cell)

    def start(self) -> Floats:
        precision, force, habits = self.answers.first_guess()
        return np.concatenate([precision, force, *habits, [np.log(LEVEL_PRIOR[1])]])

    def parts(self, state: Floats) -> tuple[Floats, Floats, Habits]:
        precision, force, habits = np.split(state[:-1], [self.rows, 2 * self.rows])
        return np.maximum(precision, 1e-9), force, Habits(*habits.reshape(len(Habits._fields), -1))

    def settle(self, state: Floats, variances: Floats) -> Settled:
        """The levels' variance is estimated too.

        A prior that is wider than the levels rewards a larger scale. Where answers chose the next pairs,
        they say so little about the scale that this alone stretches every gap by a sixth.
        """
        (made_up, their_variance), before = LEVEL_PRIOR, None
        for sweep in range(MAX_SWEEPS):
            precision, force, habits = self.parts(state)
            found = self.sheets.solve(precision, force, Variances(np.exp(state[-1]), *variances))
            if before is not None and np.sum((found.gaps - before) ** 2) <= self.rows * TOLERANCE**2:
                prior = 1 - np.sqrt(variances)  # Gamma(2, 1) on each standard deviation.
                return Settled(state, variances, (found.sizes[1:] - found.freedoms[1:] + prior) / 2)
            precision, force, habits = self.answers.match(precision, force, habits, found.gaps, found.doubts)
            level = (found.levels @ found.levels + made_up * their_variance) / (found.freedoms[0] + made_up)
            matched = np.concatenate([precision, force, *habits, [np.log(min(level, PRIOR_SD**2))]])
            share = 1 if sweep < DAMPED_AFTER else min(0.5, 2 * DAMPED_AFTER / sweep)
            state, before = state + share * (matched - state), found.gaps
        raise RankingError("The pooled fit did not converge.")

    def solution(self, state: Floats, variances: Floats) -> Solution:
        """Under the weak prior of every pooled fit, so that the scores are not drawn together."""
        return self.sheets.solve(*self.parts(state)[:2], Variances(PRIOR_SD**2, *variances))


class Probes:
    """How everything moves when each free variance does, measured at one point."""

    def __init__(self, model: Propagation, at: Settled, free: Mask, before: "Probes | None" = None) -> None:
        self.moves = np.eye(len(free))[free]
        self.response: Floats = before.response if before else np.zeros((len(self.moves), len(at.state)))
        probes = [model.settle(*self.predict(at, step)) for step in PROBE * np.eye(len(self.moves))]
        self.response = np.reshape([probe.state - at.state for probe in probes], self.response.shape) / PROBE
        falls = np.reshape([at.slope - probe.slope for probe in probes], self.moves.shape)[:, free] / PROBE
        curvatures, axes = np.linalg.eigh((falls + falls.T) / 2)
        curvatures = np.maximum(curvatures, LEAST_CURVATURE)
        self.curvature = axes * curvatures @ axes.T
        self.errors = (axes / np.sqrt(curvatures)).T  # Their Gram matrix is the log variances' covariance.

    def predict(self, at: Settled, step: Floats) -> tuple[Floats, Floats]:
        """The state and the variances after a step in the logs of the free ones."""
        return at.state + step @ self.response, at.variances * np.exp(step @ self.moves)


def propagate(tally: Tally, variances: Floats | None = None) -> Posterior:
    """With `variances` of skills and of views, those stand for the estimates."""
    raters = tally.raters
    assert raters
    check_thin_size(tally.n_cells, tally.n_models)
    # One task cannot tell a level from a deviation, nor one rater a skill from a view.
    free = np.array([tally.n_cells > 1, len(np.unique(raters.rater)) != 1])
    model = Propagation(tally, raters)
    at = model.settle(model.start(), (START if variances is None else variances) * free)
    probes = Probes(model, at, free)
    if variances is None:
        at, probes = _climb(model, at, free, probes)
    precision, _, habits = model.parts(at.state)
    moved = [model.solution(*probes.predict(at, step)) for step in PROBE * np.eye(free.sum())]
    solution = model.solution(at.state, at.variances)
    return Posterior(raters, habits, precision, solution, moved, probes.errors / PROBE)


def _climb(model: Propagation, at: Settled, free: Mask, probes: Probes) -> tuple[Settled, Probes]:
    """Damped Newton steps within a radius that shrinks, so that they end even where the posterior is flat."""
    last, radius, since_probes = np.zeros(free.sum()), 1.0, 0.0
    while radius > TOLERANCE:
        room, slope = np.log(MAX_SD**2 / at.variances[free]), at.slope[free]
        movable = (room > 1e-9) | (slope < 0)
        slope, curvature = (
            slope * movable,
            np.where(np.outer(movable, movable), probes.curvature, np.eye(len(last))),
        )
        step = np.linalg.solve(curvature, slope)
        if step @ slope < NEAR_ENOUGH**2:
            break
        if np.linalg.norm(step) > radius:
            step = np.linalg.solve(curvature + np.eye(len(step)) * np.linalg.norm(slope) / radius, slope)
        step = np.minimum(step, room)
        at = model.settle(*probes.predict(at, step))
        last, radius = step, radius * (0.5 if step @ last < 0 else 0.9)
        if (since_probes := since_probes + np.abs(step).max()) > PROBE:
            probes, since_probes = Probes(model, at, free, probes), 0.0
    return at, probes
