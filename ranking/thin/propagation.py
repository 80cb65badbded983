"""Expectation propagation (Minka 2001), inside Newton steps on the variances of skills and of views."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ranking.comparisons import Floats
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
MAX_SWEEPS, DAMPED_AFTER = 500, 10


@dataclass(frozen=True)
class Posterior:
    raters: Raters
    habits: Habits
    precision: Floats  # What each row says about its gap.
    solution: Solution
    probes: list[Solution]  # The same with one variance moved.
    reaches: Floats  # (errors, probes): mixes of the probes' moves that are independent standard errors.

    @property
    def panel(self) -> int:
        return max(1, len(np.unique(self.raters.rater)))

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
        return np.maximum(precision, 1e-9), force, Habits(*habits.reshape(2, -1))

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
            state, before = matched if sweep < DAMPED_AFTER else (state + matched) / 2, found.gaps
        raise RankingError("The pooled fit did not converge.")

    def solution(self, settled: Settled) -> Solution:
        """Under the weak prior of every pooled fit, so that the scores are not drawn together."""
        return self.sheets.solve(*self.parts(settled.state)[:2], Variances(PRIOR_SD**2, *settled.variances))


def propagate(tally: Tally, variances: Floats | None = None) -> Posterior:
    """With `variances` of skills and of views, those stand for the estimates."""
    raters = tally.raters
    assert raters
    check_thin_size(tally.n_cells, tally.n_models)
    # One task cannot tell a level from a deviation, nor one rater a skill from a view.
    free = np.array([tally.n_cells > 1, len(np.unique(raters.rater)) != 1])
    model, moves = Propagation(tally, raters), np.eye(2)[free]
    at = model.settle(model.start(), (START if variances is None else variances) * free)
    response, step, radius = np.zeros((len(moves), len(at.state))), np.zeros(len(moves)), 1.0
    moved = np.inf  # Since the probes were taken.
    while True:
        if moved > PROBE:
            base, moved = at, 0.0
            starts = zip(at.state + PROBE * response, at.variances * np.exp(PROBE * moves), strict=True)
            probes = [model.settle(*start) for start in starts]
            response = np.array([probe.state - at.state for probe in probes]).reshape(response.shape) / PROBE
            reaches = _reaches(at, probes, moves)
        last, step = step, reaches.T @ reaches @ moves @ at.slope
        radius /= 2 if step @ last < 0 else 1  # So that it ends where the posterior is flat, too.
        step *= radius / max(radius, np.abs(step).max(initial=0))
        step = np.clip(step, -radius, np.log(MAX_SD**2 / at.variances[free]))
        if variances is not None or np.linalg.norm(np.linalg.solve(reaches.T, step)) < NEAR_ENOUGH:
            break
        at = model.settle(at.state + step @ response, at.variances * np.exp(step @ moves))
        moved, radius = moved + np.abs(step).max(), radius * 0.9
    for index, probe in enumerate(probes):  # Carried along from where they were taken.
        probes[index] = probe._replace(
            state=probe.state + at.state - base.state, variances=at.variances * np.exp(PROBE * moves[index])
        )
    precision, _, habits = model.parts(at.state)
    return Posterior(
        raters, habits, precision, model.solution(at), list(map(model.solution, probes)), reaches / PROBE
    )


def _reaches(at: Settled, probes: list[Settled], moves: Floats) -> Floats:
    """Rows whose Gram matrix is the covariance of the log variances."""
    falls = np.array([at.slope - probe.slope for probe in probes]).reshape(moves.shape) @ moves.T / PROBE
    curvatures, axes = np.linalg.eigh((falls + falls.T) / 2)
    return (axes / np.sqrt(np.maximum(curvatures, LEAST_CURVATURE))).T
