"""The quadratic that stands for each row's Davidson likelihood, over the gaps that are still plausible."""

import math
from typing import NamedTuple, TypeVar

import numpy as np

from ranking.comparisons import Floats, Ints
from ranking.hierarchy import PRIOR_SD
from ranking.tally import Raters

NODES, WEIGHTS = (column[:, None] for column in np.polynomial.hermite_e.hermegauss(7))
SHARPNESS_SD, LEAST_SHARPNESS = 0.5, 0.01
Doubts = TypeVar("Doubts", float, Floats)
Index = TypeVar("Index", int, Ints)


class Habits(NamedTuple):
    """Of each judge, or of all people together."""

    log_tie: Floats
    first_bonus: Floats  # Added to the gap in favour of the video shown first. It is 0 for people.
    sharpness: Floats  # Multiplies the gap: near 0 for a judge that guesses. It is 1 for people.


def owner_of(raters: Raters, rater: Index) -> Index:
    """The entry of `Habits` that a rater follows."""
    return rater * raters.both_orders


class Answers:
    def __init__(self, raters: Raters) -> None:
        low, high, self.ties, self.firsts = raters.answers.T.copy()
        self.total, self.margin = low + high + self.ties, low - high
        self.sides = (1, -1) if raters.both_orders else (1,)
        self.owner = owner_of(raters, raters.rater)
        self.owners = int(self.owner.max(initial=0)) + 1

    def first_guess(self) -> tuple[Floats, Floats, Habits]:
        ties, total = self._by_owner(self.ties), self._by_owner(self.total)
        log_tie = np.log((3 * ties + 0.5) / (total - ties + 0.5))
        habits = Habits(log_tie, np.zeros(self.owners), np.ones(self.owners))
        return self.total / 8, self.margin / 2, habits

    def match(
        self, precision: Floats, force: Floats, habits: Habits, gaps: Floats, doubts: Floats
    ) -> tuple[Floats, Floats, Habits]:
        """Quadratics that give each gap the mean and variance that its true likelihood would."""
        away, half = NODES * np.sqrt(doubts), habits.sharpness[self.owner] / 2
        odds, each = np.exp(half * (gaps + away)), self.total / len(self.sides)
        tie_odds, bonus = np.exp(habits.log_tie)[self.owner], np.exp(habits.first_bonus / 2)[self.owner]
        wins = [odds * bonus**side for side in self.sides]
        norms = [win + 1 / win + tie_odds for win in wins]
        slope = self.margin * half - force + precision * gaps
        fit = away * (slope + precision / 2 * away) - each * np.log(np.prod(norms, axis=0))
        weights = WEIGHTS * np.exp(fit - fit.max(axis=0))
        weights /= weights.sum(axis=0)

        def mean(values: Floats) -> Floats:
            return np.einsum("np,np->p", weights, values)

        leads = [(win - 1 / win) / norm for win, norm in zip(wins, norms, strict=True)]
        ties = [mean(tie_odds / norm) for norm in norms]
        curvature = each * sum(1 - tie - mean(lead * lead) for tie, lead in zip(ties, leads, strict=True)) / 4
        shift = mean(away)
        spread = np.maximum(mean(away * away) - shift**2, doubts / 100)
        # The mean curvature is an upper bound, which matters when the likelihood lies beyond the nodes.
        matched = np.minimum(precision + 1 / spread - 1 / doubts, curvature * (2 * half) ** 2)
        matched = np.maximum(matched, 1e-9)
        pushed = force + (matched - precision) * (gaps + shift) + shift / doubts

        surprise, information = self.ties - each * sum(ties), each * sum(t - t * t for t in ties)
        habits = habits._replace(log_tie=self._step(habits.log_tie, surprise, information))
        if len(self.sides) == 1:
            return matched, pushed, habits
        surprise = (self.firsts - each * mean(leads[0] - leads[1])) / 2
        first_bonus = self._step(habits.first_bonus, surprise, curvature)
        surprise = mean((self.margin - each * sum(leads)) * (gaps + away)) / 2
        sharpness = self._sharpen(habits.sharpness, surprise, curvature * (gaps**2 + doubts / 2))
        return matched, pushed, Habits(habits.log_tie, first_bonus, sharpness)

    def _step(self, values: Floats, gradient: Floats, information: Floats) -> Floats:
        gradient = self._by_owner(gradient) - values / PRIOR_SD**2
        return values + np.clip(gradient / (self._by_owner(information) + PRIOR_SD**-2), -1, 1)

    def _sharpen(self, values: Floats, gradient: Floats, information: Floats) -> Floats:
        """A Newton step that keeps the mean over all answers at 1, since the variances set the scale."""
        gradient = self._by_owner(gradient) - (values - 1) / SHARPNESS_SD**2
        give, answers = 1 / (self._by_owner(information) + SHARPNESS_SD**-2), self._by_owner(self.total)
        if not answers.any():
            return values
        step = give * (gradient - answers * (answers @ (give * gradient)) / (answers @ (give * answers)))
        values = np.maximum(values + step / max(1, 2 * np.abs(step).max()), LEAST_SHARPNESS)
        return values / np.average(values, weights=answers)

    def _by_owner(self, values: Floats) -> Floats:
        return np.bincount(self.owner, values, self.owners).astype(np.float64, copy=False)


def flattening(doubts: Doubts, tie_weight: float) -> Doubts:
    """Doubt about a gap flattens the response curve by the root of this (MacKay 1992, with ties)."""
    return 1 + doubts * (0.75 / (2 + tie_weight))


def expected_precision(raters: Raters, habits: Habits, rater: int, gaps: Floats, doubts: Floats) -> Floats:
    """What a rater's answer is expected to say about each gap. A judge with no verdict yet has no habits."""
    owner = owner_of(raters, rater)
    log_tie, bonus, sharpness = (each[owner] for each in habits) if owner < len(habits[0]) else (0, 0, 1)
    tie_weight, gaps, doubts = math.exp(log_tie), sharpness * gaps, sharpness**2 * doubts
    flat = flattening(doubts, tie_weight)

    def of_one_answer(gaps: Floats) -> Floats:
        both = 2 * np.cosh(gaps / (2 * np.sqrt(flat)))
        noise = 4 * (both + tie_weight) ** 2 / (4 + both * tie_weight)
        return sharpness**2 / np.maximum(noise * flat - doubts, noise)

    if raters.both_orders:
        return of_one_answer(gaps + bonus) + of_one_answer(gaps - bonus)
    return of_one_answer(gaps)
