"""Deals the pairs that are expected to teach the most, from one fit until the next."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ranking.comparisons import Floats, Ints
from ranking.design.belief import Belief, gaps_of, of_gaps
from ranking.design.field import Field, Hand
from ranking.design.goal import Aim, Goal
from ranking.design.precision import Precision, precision_of
from ranking.design.record import Record
from ranking.design.stakes import level_stakes, order_stakes
from ranking.design.turnout import turnout_of
from ranking.errors import RankingError
from ranking.round_robin import Pair
from ranking.thin.propagation import propagate

HAND = 10
STAY = 0.6  # A hand ends when its next pair would teach less than this share of what its first did.
# Until a clip has had this many looks, it is paired by its model's level. Winners who only ever meet
# winners cannot show how much a win means, which leaves the size of every gap in doubt.
BLIND_LOOKS = 3
AT_ONCE = 2**18  # Matrix entries, which bounds the memory that scoring lineups takes.
Welcome = NDArray[np.float32]  # (lineups, low, high): it scales each pair's gain, and 0 bars it.


class Dealer:
    def __init__(
        self,
        field: Field,
        goal: Goal,
        questions: Record,
        raters: int,
        seed: int,
        *,
        both_orders: bool = False,
    ) -> None:
        tally = questions.tally(field, both_orders=both_orders)
        self.field, self.goal, self._tally = field, goal, tally
        try:
            self._belief = Belief(tally, propagate(tally))
        except RankingError:  # A vote that waits for its next pair must not fail with a fit.
            self._tally = tally.select(tally.cell < 0)
            self._belief = Belief(self._tally, propagate(self._tally))
        self._turnout = turnout_of(field, questions, tally, raters, 1 + both_orders)
        self._informed = self._turnout.looks >= BLIND_LOOKS
        self._on_task = field.on_task & self._turnout.counted
        self._stakes = level_stakes(goal, self._belief.posterior, self._on_task)
        # Equal gains, as before any vote, are settled by lot.
        lots = np.random.default_rng([seed, len(tally.cell)]).random(field.pairs.shape, np.float32)
        self._lots = field.pairs * (1 + lots / 1000)
        self._best: dict[int, Floats] = {}  # Each rater's best offer on each lineup. NaN once it is outdated.

    @cached_property
    def precision(self) -> Precision | None:
        return precision_of(self._belief.posterior, self._tally, self.field, self.goal, self._turnout)

    def expect(self, rater: int, hand: Hand) -> None:
        """Counts on the answers to a hand that was dealt elsewhere."""
        if hand.pairs:
            seen = self._belief.outlook(rater, self.field.task[hand.lineup])
            pairs = tuple(np.array(hand.pairs).T)
            gaps, doubts = gaps_of(seen.views)[pairs], of_gaps(seen.view_covariance)[pairs]
            self._count_on(rater, hand, self._belief.precision(rater, gaps, doubts))

    def deal(self, rater: int, welcome: Welcome, most: int) -> Hand | None:
        best = self._best.setdefault(rater, np.full(len(welcome), np.nan))
        open_to = (welcome * self._lots).any(axis=(1, 2))
        best[~open_to], best[open_to & (best == 0)] = 0, np.nan
        outdated = np.flatnonzero(np.isnan(best))
        for lineups in np.array_split(outdated, 1 + len(outdated) * welcome[0].size // AT_ONCE):
            tasks, place = np.unique(self.field.task[lineups], return_inverse=True)
            gains = self._gains(rater, *self._sights(rater, tasks))[0][place]
            best[lineups] = (gains * welcome[lineups] * self._lots[lineups]).max(axis=(1, 2))
        return self._hand(rater, int(best.argmax()), welcome, most) if best.any() else None

    def _hand(self, rater: int, lineup: int, welcome: Welcome, most: int) -> Hand:
        gaps, covariance, with_target, stakes = self._sights(rater, self.field.task[lineup])
        scale, pairs, precisions, least = welcome[lineup] * self._lots[lineup], list[Pair](), [], 0.0
        while len(pairs) < min(most, HAND):
            gains, precision = self._gains(rater, gaps, covariance, with_target, stakes)
            offers = gains * scale
            low, high = pair = divmod(int(offers.argmax()), len(offers))
            if offers[pair] <= least:
                break
            least, scale[pair] = least or STAY * offers[pair], 0
            pairs.append(pair)
            precisions.append(precision[pair])
            with_views = covariance[low] - covariance[high]
            step = with_views[:, None] / (with_views[low] - with_views[high] + 1 / precision[pair])
            with_target -= step * (with_target[low] - with_target[high])
            covariance -= step * with_views
        self._count_on(rater, hand := Hand(lineup, pairs), np.array(precisions))
        return hand

    def _sights(self, rater: int, tasks: Ints | int) -> tuple[Floats, Floats, Floats, Floats]:
        """The rater's gaps, their views' covariance, its covariance with the target, and the stakes."""
        seen, informed = self._belief.outlook(rater, tasks), self._informed[tasks]
        gaps = gaps_of(np.where(informed, seen.views, self._belief.levels))
        if self.goal.aim != Aim.TASKS:
            return gaps, seen.view_covariance, seen.with_levels, self._stakes
        stakes = order_stakes(seen.skills, seen.skill_covariance, self._on_task[tasks])
        return gaps, seen.view_covariance, seen.with_skills, stakes

    def _gains(
        self, rater: int, gaps: Floats, covariance: Floats, with_target: Floats, stakes: Floats
    ) -> tuple[Floats, Floats]:
        doubts = of_gaps(covariance)
        precision = self._belief.precision(rater, gaps, doubts)
        gains = of_gaps(with_target @ stakes @ with_target.mT) / (doubts + 1 / precision)
        return np.maximum(gains, 1e-15), precision

    def _count_on(self, rater: int, hand: Hand, precisions: Floats) -> None:
        """Other tasks' gains fall only through the levels, which is slow enough to wait for the next fit."""
        task = self.field.task[hand.lineup]
        self._belief.expect(rater, task, hand.pairs, precisions)
        lineups = self.field.task == task
        for best in self._best.values():
            best[lineups] = np.nan
