"""A sample of tasks that keeps the mix of their kinds."""

from collections.abc import Sequence

import numpy as np

from ranking.scheduling.chance import draw

ATTEMPTS = 200


def stratified_sample(strata: Sequence[tuple[str, ...]], size: int, seed: int) -> list[int]:
    """Indices of `size` items, each described by its levels on the same few factors.

    Equal steps through the items, sorted by their levels, give each combination its share to within
    one item. Of several such samples, the one that best keeps each single factor's mix is taken.
    """
    codes = np.array([np.unique(factor, return_inverse=True)[1] for factor in zip(*strata, strict=True)])
    has_level = np.concatenate([row == np.arange(row.max() + 1)[:, None] for row in codes])
    rng = np.random.default_rng(draw(seed))

    def systematic() -> np.ndarray:
        order = np.lexsort([rng.permutation(len(strata)), *rng.permutation(codes)])
        return order[(np.arange(size) * len(strata) + rng.integers(len(strata))) // size]

    def imbalance(sample: np.ndarray) -> float:
        return float(((has_level[:, sample].mean(axis=1) - has_level.mean(axis=1)) ** 2).sum())

    return sorted(min((systematic() for _ in range(ATTEMPTS)), key=imbalance).tolist())
