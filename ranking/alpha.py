"""Krippendorff's nominal α (Krippendorff 2011, "Computing Krippendorff's alpha-reliability").

α needs only sums over units, which makes its interval and its leave-one-out values cheap. Preferences
enter in both orientations, so that it cannot matter which model of a pair is called first.
"""

import numpy as np

from ranking.comparisons import Floats, Ints
from ranking.keys import group_rows, sum_by
from ranking.uncertainty import LEVEL
from ranking.units import Answers

DRAWS = 2000
SEED = 0
# Half a unit of each kind, as in Jeffreys' interval: a few unanimous units do not prove α = 1.
PRIOR_UNITS = np.array([[2.0, 0, 0], [1, 1, 0]])
PRIOR_WEIGHT = 0.5


def nominal_alpha(counts: Floats) -> Floats:
    """α from how many coders put each unit (row) in each category (column). NaN where it is undefined."""
    sums = _terms(counts).sum(axis=0)
    return _alpha(sums[0], sums[1:])


def preference_alpha(counts: Floats) -> Floats:
    """α from each unit's counts of first better, second better and tie."""
    return nominal_alpha(np.concatenate([counts, counts[:, [1, 0, 2]]]))


def alpha_interval(counts: Floats) -> tuple[float, float]:
    """A Bayesian bootstrap of the units. Units with the same counts are drawn together."""
    patterns = np.column_stack([np.sort(counts[:, :2], axis=1), counts[:, 2]])
    kind, example = group_rows(*patterns.astype(np.int64).T)
    sizes = np.concatenate([np.bincount(kind), np.full(len(PRIOR_UNITS), PRIOR_WEIGHT)])
    weights = np.random.default_rng(SEED).gamma(sizes, size=(DRAWS, len(sizes)))
    weights *= sizes.sum() / weights.sum(axis=1, keepdims=True)
    draws = _mirrored(weights @ _terms(np.concatenate([patterns[example], PRIOR_UNITS])))
    low, high = np.nanquantile(draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    estimate = float(preference_alpha(counts))
    return min(float(low), estimate), max(float(high), estimate)


def identity_alpha(counts: Floats, model_pair: Ints) -> Floats:
    """The mean α over all ways to shuffle the votes among the units of each pair of models."""
    pools = _terms(sum_by(model_pair, counts, int(model_pair.max(initial=-1)) + 1))
    # Two votes of a shuffled unit differ as often as any two of its pool do.
    return _mirrored(pools.sum(axis=0))


def alpha_without_each(answers: Answers, n_raters: int) -> Floats:
    counts = answers.counts
    terms = _terms(counts)
    change = _terms(counts[answers.unit] - np.eye(3)[answers.value]) - terms[answers.unit]
    return _mirrored(terms.sum(axis=0) + sum_by(answers.rater, change, n_raters))


def _terms(counts: Floats) -> Floats:
    """Each unit's disagreement, then its pairable values in each category."""
    coders = counts.sum(axis=1)
    disagreement = (coders**2 - (counts**2).sum(axis=1)) / np.maximum(coders - 1, 1)
    return np.column_stack([disagreement, counts * (coders > 1)[:, None]])


def _mirrored(sums: Floats) -> Floats:
    return _alpha(2 * sums[..., 0], sums[..., 1:] + sums[..., [2, 1, 3]])


def _alpha(disagreement: Floats, totals: Floats) -> Floats:
    values = totals.sum(axis=-1)
    expected = values**2 - (totals**2).sum(axis=-1)
    return 1 - (values - 1) * disagreement / np.where(expected > 0, expected, np.nan)
