"""From covariances to 95% intervals, P(one model is above another) and ranges of ranks."""

from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Floats, Ints, Mask

LEVEL = 0.95
Z = 1.959963984540054  # The normal quantile for LEVEL.
MIN_TASKS = 5  # Below this, the spread between tasks cannot be estimated usefully.
MIN_FREEDOM = 3.0


@dataclass(frozen=True)
class TaskSampling:
    """How the scores would vary had other tasks been drawn."""

    covariance: Floats  # Measured from the spread between tasks, with no model assumed.
    freedom: Floats  # The degrees of freedom of each model's variance.
    borrowed: Floats  # For a model with few tasks: the covariance if it varies as the others do.

    @property
    def thin(self) -> Mask:
        return self.freedom < MIN_FREEDOM


@dataclass(frozen=True)
class Uncertainty:
    """Each statement is the most cautious that any of the covariances supports.

    The spread between tasks is zero when they happen to agree, so the votes' own noise is a floor.
    """

    votes: Floats
    tasks: TaskSampling | None

    def margins(self) -> Floats:
        """Half the width of each model's interval."""
        margins = Z * _deviations(self.votes)
        if self.tasks is None:
            return margins
        from scipy.special import stdtrit

        quantile = stdtrit(np.maximum(self.tasks.freedom, MIN_FREEDOM), (1 + LEVEL) / 2)
        borrowed = Z * _deviations(self.tasks.borrowed) * self.tasks.thin
        return np.max([margins, quantile * _deviations(self.tasks.covariance), borrowed], axis=0)

    def probability_above(self, scores: Floats) -> Floats:
        """[i, j] is the probability that i's score is above j's."""
        from scipy.special import ndtr, stdtr

        gaps = scores[:, None] - scores
        surety = ndtr(_standardised(gaps, self.votes))
        if self.tasks is not None:
            freedom = np.maximum(np.minimum.outer(self.tasks.freedom, self.tasks.freedom), MIN_FREEDOM)
            surety = np.minimum(surety, stdtr(freedom, _standardised(gaps, self.tasks.covariance)))
            thin = np.logical_or.outer(self.tasks.thin, self.tasks.thin)
            surety = np.minimum(surety, np.where(thin, ndtr(_standardised(gaps, self.tasks.borrowed)), 1))
        return np.where(gaps >= 0, surety, 1 - surety)


def rank_ranges(above: Floats) -> tuple[Ints, Ints]:
    """The best and worst rank that each model may hold.

    Each model is tested against all others with Holm's correction, so its range holds its true rank with
    at least the stated confidence, however many models there are.
    """
    n_models = len(above)
    p_values = 2 * np.minimum(above, 1 - above)
    np.fill_diagonal(p_values, np.inf)
    order = np.argsort(p_values, axis=1)[:, :-1]
    limits = (1 - LEVEL) / np.arange(n_models - 1, 0, -1)
    settled = np.logical_and.accumulate(np.take_along_axis(p_values, order, 1) <= limits, axis=1)
    beats = np.take_along_axis(above, order, 1) > 0.5
    return 1 + (settled & ~beats).sum(axis=1), n_models - (settled & beats).sum(axis=1)


def _deviations(covariance: Floats) -> Floats:
    return np.sqrt(np.maximum(np.diag(covariance), 0))


def _standardised(gaps: Floats, covariance: Floats) -> Floats:
    variances = np.diag(covariance)
    return np.abs(gaps) / np.sqrt(np.maximum(variances[:, None] + variances - 2 * covariance, 1e-30))
