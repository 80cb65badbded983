"""Rank correlations along the last axis, so that one call serves many rankings.

Positions where either side is NaN are left out. The result is NaN where a side has no order at all.
Time and memory grow with the square of the last axis, which suits models and tasks, not votes.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ranking.comparisons import Floats

SAME_SCORE = 1e-7  # Closer than this is the solver's noise, and counts as a tie.


def srcc(a: ArrayLike, b: ArrayLike) -> Floats:
    """Spearman's ρ, with tied values sharing their mean rank."""
    # A value's wins less its losses is its rank, centred and doubled.
    x, y = (signs.sum(axis=-1, dtype=np.float64) for signs in _pair_signs(a, b))
    return _cosine((x * y).sum(axis=-1), (x * x).sum(axis=-1), (y * y).sum(axis=-1))


def krcc(a: ArrayLike, b: ArrayLike) -> Floats:
    """Kendall's τ-b."""
    x, y = _pair_signs(a, b)
    return _cosine(*(product.sum(axis=(-1, -2), dtype=np.float64) for product in (x * y, x * x, y * y)))


def ranks(scores: ArrayLike) -> Floats:
    """1 for the highest score. Ties share their mean rank, and NaN stays NaN."""
    values = np.asarray(scores, dtype=np.float64)
    present = ~np.isnan(values)
    middle = (present.sum(axis=-1, keepdims=True) + 1) / 2
    return np.where(present, middle - _signs(values).sum(axis=-1) / 2, np.nan)


def _pair_signs(a: ArrayLike, b: ArrayLike) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    x, y = np.asarray(a, dtype=np.float64), np.asarray(b, dtype=np.float64)
    missing = np.isnan(x) | np.isnan(y)
    return _signs(np.where(missing, np.nan, x)), _signs(np.where(missing, np.nan, y))


def _signs(values: Floats) -> NDArray[np.int8]:
    above = (values[..., :, None] > (values + SAME_SCORE)[..., None, :]).view(np.int8)
    return above - above.swapaxes(-1, -2)


def _cosine(cross: Floats, first: Floats, second: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return cross / np.sqrt(first * second)
