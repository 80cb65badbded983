"""How often a judge's answer on a pair is the answer that people gave on it."""

from dataclasses import dataclass, replace

import numpy as np

from ranking.comparisons import Comparisons, Floats, Ints, Outcome
from ranking.keys import count_by, group_rows
from ranking.pairs import join_orders, number_units, orient
from ranking.shares import Share, clustered_share

# "Both good" is a tie. "Both bad" is one too, unless both sides had it as a separate choice.
_FOUR_WAY = np.array([Outcome.FIRST, Outcome.SECOND, Outcome.TIE, Outcome.TIE, *list(Outcome)[4:]])


@dataclass(frozen=True)
class PairAccuracy:
    """Shares of the human votes on pairs that the judge was asked. An unanswered one counts as wrong."""

    overall: Share | None  # With both orders, the mean of the two.
    decisive: Share | None  # Only the votes that preferred one video.
    both_orders: Share | None  # Right in both orders.


def pair_accuracy(human: Comparisons, judge: Comparisons) -> PairAccuracy:
    """Pairs are matched by task, aspect, models and clips, as far as both sides name them."""
    both = side_by_side(human, judge)
    oriented = orient(both)
    unit, example = number_units(both, oriented)
    four_way = all(
        np.isin(side.outcome, [Outcome.BOTH_GOOD, Outcome.BOTH_BAD]).any() for side in (human, judge)
    )
    answer = _FOUR_WAY[oriented.outcome] if four_way else oriented.three_way
    judged = slice(len(human), None)
    counts = count_by(
        2 * unit[judged] + oriented.swapped[judged], answer[judged], 2 * len(example), len(Outcome)
    )
    counts = counts.reshape(len(example), 2, len(Outcome))
    asked = counts.sum(axis=2)
    votes = np.flatnonzero(human.answered & asked.any(axis=1)[unit[: len(human)]])
    right, asked = counts[unit[votes], :, answer[votes]], asked[unit[votes]]
    credit, task = right.sum(axis=1) / asked.sum(axis=1), both.task[votes]
    decisive, twice = answer[votes] < Outcome.TIE, asked.all(axis=1) & judge.both_orders
    return PairAccuracy(
        clustered_share(credit, task),
        clustered_share(credit[decisive], task[decisive]),
        clustered_share((right[twice] / asked[twice]).prod(axis=1), task[twice]),
    )


def peer_accuracy(human: Comparisons) -> Share | None:
    """The same measure for people: how often another annotator of the pair gave the same answer."""
    human = human.select(human.answered)
    oriented = orient(human)
    unit, _ = number_units(human, oriented)
    answer = _FOUR_WAY[oriented.outcome]
    person = human.rater if any(human.raters) else np.arange(len(human))
    others = _alike(unit) - _alike(unit, person)
    agreeing = _alike(unit, answer) - _alike(unit, answer, person)
    return clustered_share(agreeing[others > 0] / others[others > 0], human.task[others > 0])


def confident_share(judge: Comparisons) -> Share | None:
    """Among the pairs answered in both orders, those where the two answers were the same."""
    if not judge.both_orders:
        return None
    verdicts = join_orders(judge, orient(judge))
    return clustered_share(verdicts.confident @ np.ones(3), judge.task[verdicts.row])


def _alike(*columns: Ints) -> Floats:
    """How many rows equal each row in these columns."""
    group, _ = group_rows(*columns)
    return np.bincount(group)[group].astype(np.float64)


def side_by_side(human: Comparisons, judge: Comparisons) -> Comparisons:
    """The human rows and then the judge's, without the columns that only one side names."""
    both = Comparisons.concat([replace(side, both_orders=False) for side in (human, judge)])
    blank = np.zeros(len(both), np.int64)
    if not (human.names_tasks and judge.names_tasks):
        both = replace(both, task=blank)
    if not (any(human.aspects) and any(judge.aspects)):
        both = replace(both, aspect=blank)
    if not (any(human.clips) and any(judge.clips)):
        both = replace(both, clips=("",))
    return both
