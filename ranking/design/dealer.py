"""Deals the pairs that are expected to teach the most, from one fit until the next."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ranking.comparisons import Floats, Ints, Mask
from ranking.design.belief import belief_of
from ranking.design.field import Field, Hand
from ranking.design.gains import level_gains, order_gains, stakes
from ranking.design.goal import Aim, Goal
from ranking.design.stopping import Precision, precision_of
from ranking.errors import RankingError
from ranking.pooled import fit_pooled
from ranking.round_robin import Pair
from ranking.tally import Tally

HAND = 10
STAY = 0.6  # A hand ends when its next pair would teach less than this share of what its first did.
# A rater's view of a clip is their own, so the looks at a clip are best shared evenly among raters.
FAMILIAR = 0.88  # The worth of a pair, for each look at one of its clips above the rater's even share.
AGAIN = 0.77  # The same within a hand, where the earlier answers are not yet known.


class Dealer:
    def __init__(self, field: Field, goal: Goal, tally: Tally, seed: int) -> None:
        self.field, self.goal, self.tally = field, goal, tally
        try:
            self.fit = fit_pooled(tally)
        except RankingError:  # A vote that waits for its next pair must not fail with a fit.
            self.fit = fit_pooled(tally, task_sd=1.0)
        self._belief = belief_of(self.fit)
        self._looks = np.zeros((field.n_tasks, field.n_models))
        for side in (tally.low, tally.high):
            np.add.at(self._looks, (tally.cell, side), tally.judged)
        self._stakes = stakes(goal, self._belief, field.on_task, self.fit.task_sd)
        # Equal gains, as before any vote, are settled by lot.
        lots = np.random.default_rng([seed, len(tally.cell)]).random(field.pairs.shape, np.float32)
        self._lots = field.pairs * (1 + lots / 1000)
        self._gains = self._gains_on(np.arange(len(field.task)))

    @cached_property
    def precision(self) -> Precision | None:
        return precision_of(self.fit, belief_of(self.fit), self.tally, self.field, self.goal)

    def expect(self, hand: Hand) -> None:
        """Counts on the answers to a hand that was dealt elsewhere."""
        for pair in hand.pairs:
            self._count_on(self.field.task[hand.lineup], *pair)
        self._refresh(hand.lineup)

    def deal(self, asked: Mask, welcome: NDArray[np.float32], most: int) -> Hand | None:
        """For a rater who was `asked` some pairs before. `welcome` scales each pair's gain; 0 bars it."""
        fresh = self._freshness(asked)
        scale = np.where(asked, 0, welcome) * fresh[:, :, None] * fresh[:, None, :]
        offers = self._gains * scale
        lineup = int(offers.argmax()) // self.field.n_models**2
        if not offers[lineup].any():
            return None
        task, scale, pairs, least = self.field.task[lineup], scale[lineup], list[Pair](), 0.0
        while len(pairs) < min(most, HAND):
            offers = self._gains_on(lineup) * scale
            low, high = divmod(int(offers.argmax()), len(offers))
            if offers[low, high] <= least:
                break
            least = least or STAY * offers[low, high]
            scale[[low, high]] *= AGAIN
            scale[:, [low, high]] *= AGAIN
            scale[low, high] = 0
            pairs.append((low, high))
            self._count_on(task, low, high)
        self._refresh(lineup)
        return Hand(lineup, pairs)

    def _count_on(self, task: int, low: int, high: int) -> None:
        self._belief.expect(task, low, high)
        self._looks[task, [low, high]] += 1

    def _freshness(self, asked: Mask) -> Floats:
        own, task = asked.sum(axis=1) + asked.sum(axis=2), self.field.task
        even = (
            (self._looks / np.bincount(task)[:, None])[task]
            * own.sum()
            / max(self._looks.sum(), own.sum(), 1)
        )
        return (FAMILIAR ** np.clip(own - even, -10, 10)).astype(np.float32)

    def _refresh(self, lineup: int) -> None:
        """Other tasks' gains fall only through the levels, which is slow enough to wait for the next fit."""
        lineups = np.flatnonzero(self.field.task == self.field.task[lineup])
        self._gains[lineups] = self._gains_on(lineups)

    def _gains_on(self, lineups: Ints | int) -> Floats:
        tasks = self.field.task[lineups]
        if self.goal.aim == Aim.TASKS:
            gains = order_gains(self._belief, tasks, self.field.present[lineups])
        else:
            gains = level_gains(self._belief, tasks, self._stakes)
        return (np.maximum(gains, 1e-15) * self._lots[lineups]).astype(np.float32)
