"""How much a vote on each pair is worth (RAVEN-Eval, appendix A.4)."""

import numpy as np

from ranking.comparisons import Floats, Ints, Mask
from ranking.round_robin import Pair
from ranking.scheduling.chance import draw
from ranking.scheduling.constants import Constants

SAME_SCORE = 1e-12


def acquisition(mu: Floats, sigma: Floats, votes: Ints, previous: tuple[int, ...], c: Constants) -> Floats:
    """A(i, j) for all models. Every term but closeness is a sum of one part from each model."""
    own = c.sigma_weight * sigma + c.coverage_weight / (1 + votes)
    own[list(previous)] -= c.repeat_weight / 2
    return own[:, None] + own + np.exp(-np.abs(mu[:, None] - mu) / c.closeness_scale)


def best_pair(scores: Floats, allowed: Mask, seed: int) -> Pair:
    """The allowed pair with the highest score. A seeded hash settles equal scores."""
    scores = np.where(allowed, scores, -np.inf)
    best = (
        divmod(place, len(scores)) for place in np.flatnonzero(scores >= scores.max() - SAME_SCORE).tolist()
    )
    return min(best, key=lambda pair: draw(seed, *pair))
