"""Estimating how much skills, and the readiness to tie, vary between tasks.

Each estimate solves the restricted-likelihood equation of the Laplace approximation (Schall 1991): the
deviations' squared size equals their effective number times the variance. A Gamma(2, 1) prior on the
standard deviation (Chung et al. 2013) settles it where the votes cannot, as with one vote a task, and
keeps it off zero.
"""

import math

import numpy as np

from ranking.blocks import Block
from ranking.comparisons import Floats, Mask
from ranking.errors import RankingError
from ranking.hierarchy import Mode, Point, find_mode
from ranking.tally import Tally

MAX_SD = 5.0  # About 870 Elo. Votes that never contradict each other would drive it without end.
TOLERANCE = 1e-4
TIE_TOLERANCE = 0.05  # The scores hardly depend on the variance of log η.
MAX_JUMP = 2.0
MAX_ITERATIONS = 100


def first_guess(tally: Tally) -> Floats:
    """Equal levels, and the log η that then gives as many ties as there are."""
    ties = tally.weights[:, 2].sum()
    return np.append(np.zeros(tally.n_models), math.log((2 * ties + 0.5) / (tally.total.sum() - ties + 0.5)))


def estimate_variances(blocks: list[Block], shared: Floats) -> Mode:
    """The mode at the estimated variances: first of log η, at a skill variance of 1, and then of skill."""
    skills = np.arange(len(shared)) < len(shared) - 1
    start = Point(shared, np.where(skills, 1.0, 0.1), [np.zeros(block.places.shape) for block in blocks])
    ties = _estimate(blocks, start, ~skills, TIE_TOLERANCE)
    return _estimate(blocks, ties.point, skills, TOLERANCE)


def _estimate(blocks: list[Block], point: Point, which: Mask, tolerance: float) -> Mode:
    """Secant steps in the log of one variance, kept inside the interval known to hold the root."""
    at, low, high = math.log(point.variances[which][0]), -math.inf, math.inf
    jump, slope, previous = 1.0, -1.0, None
    for _ in range(MAX_ITERATIONS):
        # Far from the root, a rough mode tells the way well enough.
        precision = min(max(abs(jump * slope) / 10, tolerance), 0.1)
        mode = find_mode(blocks, point, precision)
        excess = math.log(np.divide(*_deviation_sizes(mode, which)))
        if previous is not None and abs(jump) > tolerance:
            slope = min((excess - previous) / jump, slope / 10)
        if abs(excess) > precision:
            low, high = (at, high) if excess > 0 else (low, at)
        target = min(at + min(max(-excess / slope, -MAX_JUMP), MAX_JUMP), 2 * math.log(MAX_SD))
        if not low <= target <= high:
            target = (at + (low if target < low else high)) / 2
        jump, at, previous = target - at, target, excess
        if abs(jump) < tolerance and precision == tolerance:
            return mode
        point = mode.rescaled(which, jump)
    raise RankingError("The variance between tasks did not converge.")


def _deviation_sizes(mode: Mode, which: Mask) -> tuple[float, float]:
    """The deviations' squared size, and what their variance leads one to expect: equal at the estimate."""
    variances = mode.point.variances * which
    size, effective = 0.0, -np.vdot(mode.covariance, mode.task_spread(variances))
    for part, pull in mode.parts():
        size += np.vdot(variances[part.places] * pull, pull)
        effective += np.einsum("ck,ckk->", variances[part.places], part.information)
    return float(size + 1), float(effective + math.sqrt(variances.max()))
