"""From covariances to 95% intervals, P(one model is above another) and ranges of ranks."""

from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Floats, Ints, Mask
from ranking.correlation import SAME_SCORE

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
    penalty: float = 0.0  # The score is a mean less this many standard deviations.
    # Answers chose the pairs and the stop. Only `borrowed`, a posterior, is sure to be indifferent to that.
    adaptive: bool = False

    @property
    def borrows(self) -> Mask:
        return (self.freedom < MIN_FREEDOM) | self.adaptive

    @property
    def gap_freedom(self) -> Floats:
        return np.maximum(np.minimum.outer(self.freedom, self.freedom), MIN_FREEDOM)

    def quantiles(self) -> Floats:
        """(2, models): how many standard errors each interval reaches down and up.

        For a mean these are Student's. A mean less a standard deviation errs upwards, because a small
        sample understates the spread; its pivot is the noncentral t, as for a normal quantile.
        """
        from scipy.special import nctdtrit, stdtrit

        freedom, tail = np.maximum(self.freedom, MIN_FREEDOM), (1 + LEVEL) / 2
        if not self.penalty:
            return np.tile(stdtrit(freedom, tail), (2, 1))
        freedom = np.minimum(freedom, 10_000)  # Beyond this the pivot is normal, and slow to compute.
        upper, lower = nctdtrit(freedom, self.penalty * np.sqrt(freedom + 1), [[tail], [1 - tail]])
        estimate = self.penalty * np.sqrt(freedom)
        return np.array([upper - estimate, estimate - lower]) / np.sqrt(1 + self.penalty**2 / 2)


@dataclass(frozen=True)
class Uncertainty:
    """Each statement is the most cautious that any of the covariances supports.

    The spread between tasks is zero when they happen to agree, so the votes' own noise is a floor.
    """

    votes: Floats
    tasks: TaskSampling | None
    # [i, j] counts i's direct wins over j, for the gaps that only the prior bounds. There the curvature
    # vanishes as a sweep grows (Hauck and Donner 1977), so an exact sign test has the last word.
    duels: Floats | None = None

    def margins(self) -> Floats:
        """(2, models): how far each interval reaches down and up."""
        margins = np.tile(Z * _deviations(self.votes), (2, 1))
        if self.tasks is None:
            return margins
        margins = np.maximum(margins, Z * _deviations(self.tasks.borrowed) * self.tasks.borrows)
        return np.maximum(margins, self.tasks.quantiles() * _deviations(self.tasks.covariance))

    def probability_above(self, scores: Floats) -> Floats:
        """[i, j] is the probability that i's score is above j's."""
        from scipy.special import betainc, ndtr, stdtr

        gaps = scores[:, None] - scores
        surety = ndtr(np.abs(gaps) / self._least_gap_errors())
        if self.duels is not None:
            sign_test = np.where(gaps > SAME_SCORE, betainc(self.duels.T + 1, self.duels, 0.5), 0)
            surety = np.where(self.duels > 0, np.maximum(surety, sign_test), surety)
        if self.tasks is not None:
            by_tasks = stdtr(self.tasks.gap_freedom, np.abs(gaps) / gap_errors(self.tasks.covariance))
            surety = np.minimum(surety, by_tasks)
        return np.where(gaps >= 0, surety, 1 - surety.T)

    def gap_floors(self, scores: Floats) -> Floats:
        """[i, j] is the lower end of the interval of i's score less j's. The upper end is −[j, i]."""
        from scipy.special import betaincinv, logit, stdtrit

        gaps = scores[:, None] - scores
        floors = gaps - Z * self._least_gap_errors()
        if self.duels is not None:
            exact = logit(betaincinv(self.duels, self.duels.T + 1, (1 - LEVEL) / 2))
            floors = np.where((self.duels > 0) & (gaps > SAME_SCORE), np.clip(exact, floors, gaps), floors)
        if self.tasks is not None:
            quantiles = stdtrit(self.tasks.gap_freedom, (1 + LEVEL) / 2)
            floors = np.minimum(floors, gaps - quantiles * gap_errors(self.tasks.covariance))
        return floors

    def _least_gap_errors(self) -> Floats:
        errors = gap_errors(self.votes)
        if self.tasks is None:
            return errors
        borrows = np.logical_or.outer(self.tasks.borrows, self.tasks.borrows)
        return np.maximum(errors, borrows * gap_errors(self.tasks.borrowed))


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


def gap_errors(covariance: Floats) -> Floats:
    variances = np.diag(covariance)
    return np.sqrt(np.maximum(variances[:, None] + variances - 2 * covariance, 1e-30))
