"""Ratings of single clips from 0 to 1, held against choices between two (UVE, Liu et al. 2025)."""

from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Floats, Ints, Outcome

DECAY = 10
ROUNDING = 1e-12  # 0.9 − 0.85 is a little under 0.05 in floats.


@dataclass(frozen=True)
class Thresholds:
    bad: float = 0.4
    good: float = 0.8
    margin: float = 0.05  # Two good or two bad ratings closer than this are level.


PAPER = Thresholds()


def single_credits(label: Ints, first: Floats, second: Floats, limits: Thresholds = PAPER) -> Floats:
    """What each label adds to A_single. NaN for a plain tie, which is neither good nor bad."""
    both = np.stack([first, second])
    good = np.exp(-DECAY * np.maximum(limits.good - both, 0)).prod(axis=0)
    bad = np.exp(-DECAY * np.maximum(both - limits.bad, 0)).prod(axis=0)
    return _by_label(label, first > second, second > first, good, bad) + 0 * (first + second)


def single_chances(label: Ints, limits: Thresholds = PAPER) -> Floats:
    """The expected credit for two ratings drawn uniformly."""
    good = 1 - limits.good + (1 - np.exp(-DECAY * limits.good)) / DECAY
    bad = limits.bad + (1 - np.exp(-DECAY * (1 - limits.bad))) / DECAY
    return _by_label(label, 0.5, 0.5, good**2, bad**2)


def pair_choices(first: Floats, second: Floats, limits: Thresholds = PAPER) -> Ints:
    """The higher rating wins, unless both are good, or both bad, and they are close. Equal ones tie."""
    gap = first - second
    close = np.abs(gap) < limits.margin - ROUNDING
    cases = {
        Outcome.UNANSWERED: np.isnan(gap),
        Outcome.BOTH_GOOD: close & (np.minimum(first, second) >= limits.good - ROUNDING),
        Outcome.BOTH_BAD: close & (np.maximum(first, second) <= limits.bad + ROUNDING),
        Outcome.FIRST: gap > ROUNDING,
        Outcome.SECOND: gap < -ROUNDING,
    }
    return np.select(list(cases.values()), list(cases), Outcome.TIE).astype(np.int64)


def pair_chances(label: Ints) -> Floats:
    """How often two ratings drawn uniformly would make each label's choice."""
    good, bad = (PAPER.margin * (2 * width - PAPER.margin) for width in (1 - PAPER.good, PAPER.bad))
    preferred = (1 - good - bad) / 2
    return np.where(label == Outcome.TIE, good + bad, _by_label(label, preferred, preferred, good, bad))


def mean_interval(by_task: Floats, least: float, most: float) -> tuple[float, float | None, float | None]:
    """The mean with Student's 95% interval, kept within the scale. One task gives no interval."""
    from scipy.special import stdtrit

    mean, count = float(by_task.mean()), len(by_task)
    if count < 2:
        return mean, None, None
    margin = float(stdtrit(count - 1, 0.975) * by_task.std(ddof=1) / np.sqrt(count))
    return mean, max(mean - margin, least), min(mean + margin, most)


def _by_label(label: Ints, *values: Floats | np.ndarray | float) -> Floats:
    kinds = (Outcome.FIRST, Outcome.SECOND, Outcome.BOTH_GOOD, Outcome.BOTH_BAD)
    return np.select([label == kind for kind in kinds], [np.asarray(v, float) for v in values], np.nan)
