"""Protocol `efficient`: all annotators are dealt hands from one posterior."""

from collections.abc import Iterable

import numpy as np

from ranking.comparisons import Mask, Outcome
from ranking.design.dealer import HAND, Dealer
from ranking.design.field import Field, Hand
from ranking.design.goal import Goal
from ranking.design.overlap import set_aside
from ranking.design.record import Record
from ranking.design.stopping import Stop, answers_needed, stop_for

REFIT_GROWTH = 0.04, 0.2  # The votes grow by this much between fits: little where a stop is near.
REFIT_FEWEST = 30
LAST_RESORT = 1e-9  # For a pair that someone else is about to vote on.


class Table:
    """The votes at one moment, and the hands that are out. Once it is `stale`, make another."""

    def __init__(
        self,
        field: Field,
        goal: Goal,
        budget: int | None,
        seed: int,
        annotators: int,
        votes: Record,
        out: Iterable[tuple[int, Hand]],
    ) -> None:
        self.dealer = Dealer(field, goal, votes, annotators, seed)
        self.votes, self.out = int((votes.outcome != Outcome.UNANSWERED).sum()), 0
        self._budget, self._overlap = budget, set_aside(field, seed)
        self._spends_budget = budget is not None and goal.precision is None
        self._welcome = (~self._overlap.pairs).astype(np.float32)
        self._readers = np.zeros(field.pairs.shape, np.int64)
        pairs = votes.lineup, np.minimum(votes.first, votes.second), np.maximum(votes.first, votes.second)
        np.add.at(self._readers, pairs, 1)
        for rater, hand in out:
            self.expect(rater, hand)
        growth = np.clip(self.votes_needed / max(self.votes, 1) - 1, *REFIT_GROWTH)
        self._stale_at = self.out + max(REFIT_FEWEST, field.n_tasks / 2, float(growth) * self.votes)

    @property
    def stale(self) -> bool:
        return self.out >= self._stale_at

    @property
    def stop(self) -> Stop | None:
        if not self._spends_budget and (reason := stop_for(self.dealer.precision, self.dealer.goal)):
            return reason
        return None if self._room else Stop.BUDGET

    @property
    def votes_needed(self) -> int:
        """In all, as far as can be told now."""
        if self._budget and self._spends_budget:
            return self._budget
        needed = answers_needed(self.dealer.precision, self.dealer.goal, self.votes, self.dealer.field)
        return min(needed, self._budget or needed)

    @property
    def _room(self) -> int:
        return HAND if self._budget is None else max(self._budget - self.votes - self.out, 0)

    def expect(self, rater: int, hand: Hand) -> None:
        self.dealer.expect(rater, hand)
        self._note(hand)

    def deal(self, rater: int, asked: Mask, barred: Mask) -> Hand | None:
        """The next hand of an annotator who was `asked` some pairs, and cannot see those `barred`."""
        if self.stop:
            return None
        closed, hand = asked | barred, None
        if self._overlap.is_due(asked):
            hand = self._overlap.deal(closed, self._readers, self._room)
        if not hand and (hand := self.dealer.deal(rater, self._welcome * ~closed, self._room)):
            self._note(hand)
        elif hand := hand or self._overlap.deal(closed, self._readers, self._room):
            self.expect(rater, hand)
        return hand

    def _note(self, hand: Hand) -> None:
        self.out += len(hand.pairs)
        for pair in hand.pairs:
            self._readers[hand.lineup][pair] += 1
            self._welcome[hand.lineup][pair] = min(self._welcome[hand.lineup][pair], LAST_RESORT)
