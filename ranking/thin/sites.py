"""The quadratic that stands for each row's Davidson likelihood, over the gaps that are still plausible."""

import math
from typing import NamedTuple, TypeVar

import numpy as np

from ranking.comparisons import Floats, Ints
from ranking.hierarchy import PRIOR_SD
from ranking.tally import Raters

NODES, WEIGHTS = (column[:, None] for column in np.polynomial.hermite_e.hermegauss(7))
Doubts = TypeVar("Doubts", float, Floats)


class Habits(NamedTuple):
    """Of each judge, or of all people together."""

    log_tie: Floats
    first_bonus: Floats  # Added to the gap in favour of the video shown first. It is 0 for people.


class Answers:
    def __init__(self, raters: Raters) -> None:
        low, high, self.ties, self.firsts = raters.answers.T.copy()
        self.total, self.margin = low + high + self.ties, low - high
        self.sides = (1, -1) if raters.both_orders else (1,)
        self.owner: Ints = raters.rater * raters.both_orders  # Whose habits a row follows.
        self.owners = int(self.owner.max(initial=0)) + 1

    def first_guess(self) -> tuple[Floats, Floats, Habits]:
        ties, total = self._by_owner(self.ties), self._by_owner(self.total)
        habits = Habits(np.log((3 * ties + 0.5) / (total - ties + 0.5)), np.zeros(self.owners))
        return self.total / 8, self.margin / 2, habits

    def match(
        self, precision: Floats, force: Floats, habits: Habits, gaps: Floats, doubts: Floats
    ) -> tuple[Floats, Floats, Habits]:
        """Quadratics that give each gap the mean and variance that its true likelihood would."""
        away = NODES * np.sqrt(doubts)
        odds, each = np.exp((gaps + away) / 2), self.total / len(self.sides)
        tie_odds, bonus = np.exp(habits.log_tie)[self.owner], np.exp(habits.first_bonus / 2)[self.owner]
        wins = [odds * bonus**side for side in self.sides]
        norms = [win + 1 / win + tie_odds for win in wins]
        slope = self.margin / 2 - force + precision * gaps
        fit = away * (slope + precision / 2 * away) - each * np.log(np.prod(norms, axis=0))
        weights = WEIGHTS * np.exp(fit - fit.max(axis=0))
        weights /= weights.sum(axis=0)

        def mean(values: Floats) -> Floats:
            return np.einsum("np,np->p", weights, values)

        shift = mean(away)
        spread = np.maximum(mean(away * away) - shift**2, doubts / 10)
        matched = np.maximum(precision + 1 / spread - 1 / doubts, 1e-9)
        pushed = force + (matched - precision) * (gaps + shift) + shift / doubts

        ties = [mean(tie_odds / norm) for norm in norms]
        log_tie = self._step(
            habits.log_tie, self.ties - each * sum(ties), each * sum(t - t * t for t in ties)
        )
        if len(self.sides) == 1:
            return matched, pushed, habits._replace(log_tie=log_tie)
        leads = [mean((win - 1 / win) / norm) for win, norm in zip(wins, norms, strict=True)]
        surprise = (self.firsts - each * (leads[0] - leads[1])) / 2
        information = each * (2 - sum(ties) - sum(lead * lead for lead in leads)) / 4
        return matched, pushed, Habits(log_tie, self._step(habits.first_bonus, surprise, information))

    def _step(self, values: Floats, gradient: Floats, information: Floats) -> Floats:
        step = (self._by_owner(gradient) - values / PRIOR_SD**2) / (
            self._by_owner(information) + PRIOR_SD**-2
        )
        return values + np.clip(step, -1, 1)

    def _by_owner(self, values: Floats) -> Floats:
        return np.bincount(self.owner, values, self.owners).astype(np.float64, copy=False)


def flattening(doubts: Doubts, tie_weight: float) -> Doubts:
    """Doubt about a gap flattens the response curve by the root of this (MacKay 1992, with ties)."""
    return 1 + doubts * (0.75 / (2 + tie_weight))


def expected_precision(raters: Raters, habits: Habits, rater: int, gaps: Floats, doubts: Floats) -> Floats:
    """What a rater's answer is expected to say about each gap. A judge with no verdict yet has no habits."""
    owner = rater * raters.both_orders
    log_tie, bonus = (each[owner] if owner < len(each) else 0.0 for each in habits)
    tie_weight = math.exp(log_tie)
    flat = flattening(doubts, tie_weight)

    def of_one_answer(gaps: Floats) -> Floats:
        both = 2 * np.cosh(gaps / (2 * np.sqrt(flat)))
        noise = 4 * (both + tie_weight) ** 2 / (4 + both * tie_weight)
        return 1 / np.maximum(noise * flat - doubts, noise)

    return (
        of_one_answer(gaps + bonus) + of_one_answer(gaps - bonus)
        if raters.both_orders
        else of_one_answer(gaps)
    )
