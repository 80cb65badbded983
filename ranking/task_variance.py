"""Estimating how much a model's skill varies between tasks.

The estimate solves the restricted-likelihood equation of the Laplace approximation (Schall 1991;
Breslow and Clayton 1993): the deviations' squared size equals their effective number times the variance.
A Gamma(2, 1) prior on the standard deviation (Chung et al. 2013) settles it where the votes cannot, as
with one vote a task, and keeps it off zero.
"""

import math

import numpy as np

from ranking.blocks import Block
from ranking.errors import RankingError
from ranking.hierarchy import Mode, Point, find_mode

MAX_TASK_SD = 5.0  # About 870 Elo. Votes that never contradict each other would drive it without end.
TOLERANCE = 1e-4
MAX_JUMP = 2.0
MAX_ITERATIONS = 100


def estimate_variance(blocks: list[Block], point: Point) -> Mode:
    """The mode at the estimated variance, by secant steps in log variance from `point`."""
    ceiling = 2 * math.log(MAX_TASK_SD)
    at, low, high = math.log(point.variance), -math.inf, math.inf
    jump, slope, previous = 1.0, -1.0, None
    for _ in range(MAX_ITERATIONS):
        # Far from the root, a rough mode tells the way well enough.
        precision = min(max(abs(jump * slope) / 10, TOLERANCE), 0.1)
        mode = find_mode(blocks, point, precision)
        excess = _excess(mode)
        if previous is not None and abs(jump) > TOLERANCE:
            slope = min((excess - previous) / jump, slope / 10)
        if abs(excess) > precision:
            low, high = (at, high) if excess > 0 else (low, at)
        target = min(at + min(max(-excess / slope, -MAX_JUMP), MAX_JUMP), ceiling)
        if not low <= target <= high:
            target = (at + (low if target < low else high)) / 2
        jump, at, previous = target - at, target, excess
        if abs(jump) < TOLERANCE and precision == TOLERANCE:
            return mode
        point = _predicted(mode, jump)
    raise RankingError("The variance between tasks did not converge.")


def _excess(mode: Mode) -> float:
    """The log of the deviations' size over what the variance leads one to expect: 0 at the estimate."""
    variance = mode.point.variance
    size = sum(np.vdot(pull, pull) for pull in mode.point.pulls)
    own = sum(np.einsum("ckk->", part.information[:, :-1, :-1]) for part in mode.reduced)
    effective = own - np.vdot(mode.covariance, mode.task_spread())
    return math.log((variance * size + 1) / (variance * effective + math.sqrt(variance)))


def _predicted(mode: Mode, jump: float) -> Point:
    """Where the mode will be after this change of log variance, to first order."""
    point, (shared, deviations) = mode.point, mode.slope()
    variance = point.variance * math.exp(jump)
    moved = zip(point.pulls, deviations, strict=True)
    pulls = [(point.variance * pull + jump * change) / variance for pull, change in moved]
    return Point(variance, point.shared + jump * shared, pulls)
