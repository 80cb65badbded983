"""Design `adaptive`: rounds of pairs for judges, each chosen from all verdicts so far."""

import math
from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Floats
from ranking.design.dealer import Dealer
from ranking.design.field import Field, Hand
from ranking.design.goal import Aim, Goal
from ranking.design.precision import Precision
from ranking.design.record import Record
from ranking.design.shares import judge_shares
from ranking.design.stopping import Stop, answers_needed, stop_for

FIRST_PER_MODEL = 50  # Times that each model is compared in the smallest round.
GROWTH = 0.25
LARGEST = 0.25  # A round's share of all pairs, so that a small project has several rounds too.
SECOND_OPINION = 0.5  # A pair that another judge has had is worth less: judges err alike.


@dataclass(frozen=True)
class Round:
    hands: list[list[Hand]]  # For each judge.
    stop: Stop | None
    precision: Precision | None  # Before this round.
    later: int = 0  # A forecast of the pairs in the rounds after it.


def next_round(
    field: Field, goal: Goal, verdicts: Record, costs: Floats, seed: int, budget_left: float = math.inf
) -> Round:
    """`verdicts` has a row for each order, and `costs` is what one pair costs from each judge.

    A round ends with the pair that passes the budget, which is for the caller to enforce.
    """
    dealer = Dealer(field, goal, verdicts, len(costs), seed, both_orders=True)
    hands: list[list[Hand]] = [[] for _ in costs]
    if stop := stop_for(dealer.precision, goal):
        return Round(hands, stop, dealer.precision)
    asked = np.array([verdicts.select(verdicts.rater == j).asked(field) for j in range(len(costs))])
    welcome = np.where(asked.any(axis=0), SECOND_OPINION, 1).astype(np.float32)
    if goal.aim == Aim.MODEL:
        own = np.arange(field.n_models) == goal.model
        useful, first = field.pairs & (own | own[:, None]), max(FIRST_PER_MODEL, field.n_tasks)
        welcome *= useful | ~asked.any(axis=0)
    else:
        useful, first = field.pairs, FIRST_PER_MODEL * int(field.entered.sum()) // 2
    so_far = int((asked & useful).sum())
    size = left = min(max(first, int(GROWTH * so_far)), max(1, int(LARGEST * useful.sum())))
    needed = min(answers_needed(dealer.precision, goal, so_far, field), len(costs) * int(useful.sum()))
    shares, dealt = judge_shares(field, verdicts, costs), np.zeros(len(costs))
    while left > 0 and budget_left >= 0 and np.isfinite(dealt).any():
        judge = int(np.argmin((dealt + 1) / shares))
        affordable = budget_left / costs[judge] + 1 if costs[judge] else left
        if not (hand := dealer.deal(judge, welcome * ~asked[judge], int(min(left, affordable)))):
            dealt[judge] = np.inf
            continue
        hands[judge].append(hand)
        for pair in hand.pairs:
            asked[judge, hand.lineup][pair], welcome[hand.lineup][pair] = True, SECOND_OPINION
        dealt[judge] += len(hand.pairs)
        left, budget_left = left - len(hand.pairs), budget_left - costs[judge] * len(hand.pairs)
    return Round(
        hands, None if any(hands) else Stop.EXHAUSTED, dealer.precision, max(0, needed - so_far - size)
    )
