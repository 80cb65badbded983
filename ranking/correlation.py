"""Rank correlations along the last axis, so that one call serves many rankings.

Positions where either side is NaN are left out. The result is NaN where a side has no order at all.
Time grows with the square of the last axis, which suits models and tasks, not votes.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ranking.comparisons import Floats

SAME_SCORE = 1e-7  # Closer than this is the solver's noise, and counts as a tie.
SIGNS_AT_ONCE = 1_000_000


def srcc(a: ArrayLike, b: ArrayLike) -> Floats:
    """Spearman's ρ, with tied values sharing their mean rank."""
    # A value's wins less its losses is its rank, centred and doubled.
    return _correlate(a, b, lambda signs: signs.sum(axis=-1))


def krcc(a: ArrayLike, b: ArrayLike) -> Floats:
    """Kendall's τ-b."""
    return _correlate(a, b, lambda signs: signs.reshape(len(signs), signs.shape[-1] ** 2))


def ranks(scores: ArrayLike) -> Floats:
    """1 for the highest score. Ties share their mean rank, and NaN stays NaN."""
    values = np.asarray(scores, dtype=np.float64)
    present = ~np.isnan(values)
    middle = (present.sum(axis=-1, keepdims=True) + 1) / 2
    return np.where(present, middle - _signs(values).sum(axis=-1) / 2, np.nan)


def _correlate(
    a: ArrayLike, b: ArrayLike, features: Callable[[NDArray[np.int8]], NDArray[np.integer]]
) -> Floats:
    """The cosine between features of the two sides' signs of differences."""
    x, y = np.asarray(a, dtype=np.float64), np.asarray(b, dtype=np.float64)
    missing = np.isnan(x) | np.isnan(y)
    *shape, size = missing.shape
    x, y = (np.where(missing, np.nan, side).reshape(math.prod(shape), size) for side in (x, y))
    cosines, step = np.empty(len(x)), 1 + SIGNS_AT_ONCE // (1 + size**2)
    for start in range(0, len(x), step):
        u, v = (features(_signs(side[start : start + step])) for side in (x, y))
        cross, uu, vv = (product.sum(axis=1, dtype=np.float64) for product in (u * v, u * u, v * v))
        cosines[start : start + step] = cross / np.sqrt(np.where(uu * vv > 0, uu * vv, np.nan))
    return cosines.reshape(shape)[()]


def _signs(values: Floats) -> NDArray[np.int8]:
    above = (values[..., :, None] > (values + SAME_SCORE)[..., None, :]).view(np.int8)
    return above - above.swapaxes(-1, -2)
