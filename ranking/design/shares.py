"""What share of the pairs each judge is asked about."""

import numpy as np

from ranking.comparisons import Floats
from ranking.design.field import Field
from ranking.design.record import Record
from ranking.pooled import fit_pooled

LEAST = 0.25  # Of an equal share. Every judge stays in the jury, and can show that it was misjudged.
FEWEST_PER_MODEL = 3  # Pairs that each judge must have had before any is preferred.


def judge_shares(field: Field, verdicts: Record, costs: Floats) -> Floats:
    """More for the judges that teach the most per dollar, but only so far as the judges agree.

    Unequal shares buy less noise, and pay with a tilt away from the full run, where all count alike.
    These shares make the sum of the two least, so judges that rank the models differently stay equal.
    """
    equal = np.full(len(costs), 1 / len(costs))
    pairs = np.bincount(verdicts.rater, minlength=len(costs)) / 2
    entered = field.entered
    if len(costs) == 1 or pairs.min() < FEWEST_PER_MODEL * entered.sum():
        return equal
    tallies = (verdicts.select(verdicts.rater == j).tally(field, both_orders=True) for j in range(len(costs)))
    fits = [fit_pooled(tally.among(np.flatnonzero(entered)), task_sd=0) for tally in tallies]
    scores = np.array([fit.scores for fit in fits])
    jury = scores.mean(axis=0)
    sharpness = np.maximum(scores @ jury / (jury @ jury + 1e-12), 0.05)
    noise = np.array([np.diag(fit.covariance).mean() for fit in fits]) / sharpness**2
    weights = 1 / noise / (1 / noise).sum()
    scaled = scores / sharpness[:, None]
    apart = weights @ ((scaled - weights @ scaled) ** 2).mean(axis=1) / (1 - weights @ weights)
    usual_noise = weights @ noise
    tilt = max(apart - usual_noise, usual_noise / 2)  # A difference that the noise hides cannot be ruled out.
    dearness = noise * pairs * (costs if costs.any() else 1)
    shares = equal - usual_noise / len(costs) * (dearness / dearness.mean() - 1) / (2 * tilt)
    shares = np.maximum(shares, LEAST * equal)
    return shares / shares.sum()
