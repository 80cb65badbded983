"""Shares with intervals, and how often the video on the left or shown first is preferred."""

import math
from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Comparisons, Floats, Ints, Outcome
from ranking.keys import count_by
from ranking.uncertainty import MIN_TASKS, Z


@dataclass(frozen=True)
class Share:
    value: float
    ci_low: float
    ci_high: float
    count: int  # What it is a share of.

    def excludes(self, value: float) -> bool:
        return not self.ci_low <= value <= self.ci_high


def share(hits: float, count: int, effective: float | None = None) -> Share | None:
    """With Wilson's 95% interval, for `effective` independent trials if they are fewer. None of nothing."""
    if not count:
        return None
    value, inflation = float(hits) / count, Z**2 / (effective or count)
    centre = (value + inflation / 2) / (1 + inflation)
    margin = math.sqrt(max(inflation * value * (1 - value), 0) + inflation**2 / 4) / (1 + inflation)
    return Share(value, min(max(centre - margin, 0), value), max(min(centre + margin, 1), value), count)


def clustered_share(credits: Floats, cluster: Ints) -> Share | None:
    """The mean of credits from 0 to 1. Those of one task may be alike (Korn and Graubard 1998)."""
    count, clusters, effective = len(credits), np.count_nonzero(np.bincount(cluster)), None
    if clusters >= MIN_TASKS and 0 < (mean := credits.mean()) < 1:
        from scipy.special import stdtrit

        variance = (np.bincount(cluster, credits - mean) ** 2).sum() / count**2 * clusters / (clusters - 1)
        variance *= (stdtrit(clusters - 1, 0.975) / Z) ** 2
        effective = min(count, float(mean * (1 - mean) / max(variance, 1e-30)))
    return share(credits.sum(), count, effective)


def first_shares(comparisons: Comparisons) -> tuple[Share | None, list[Share | None]]:
    """Among decisive answers, those for the first video: of everyone, and of each rater. Unbiased is ½."""
    counts = count_by(comparisons.rater, comparisons.outcome, len(comparisons.raters), len(Outcome))
    first, decisive = counts[:, Outcome.FIRST], counts[:, : Outcome.TIE].sum(axis=1)
    each = [share(hits, int(count)) for hits, count in zip(first, decisive, strict=True)]
    return share(first.sum(), int(decisive.sum())), each


def number(value: float | Floats) -> float | None:
    """A result for the outside: None where it is undefined."""
    return float(value) if np.isfinite(value) else None
