"""Two models against each other: their record, and the gap between their scores."""

from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Comparisons, Floats, Ints, Outcome
from ranking.keys import count_by, group_rows
from ranking.pairs import orient
from ranking.standings import Leaderboard


@dataclass(frozen=True)
class Records:
    """One row for each task and pair of models. Every answer counts, so a pair in both orders has two."""

    task: Ints
    low: Ints
    high: Ints
    counts: Floats  # (rows, 4): `low` won, `high` won, tie, unanswered.

    def matrix(self, n_models: int) -> Floats:
        """[i, j] holds i's wins, losses, ties and unanswered against j, over all tasks."""
        table = np.zeros((n_models, n_models, 4))
        np.add.at(table, (self.low, self.high), self.counts)
        return table + table.transpose(1, 0, 2)[..., [1, 0, 2, 3]]


def records(comparisons: Comparisons) -> Records:
    oriented = orient(comparisons)
    number, row = group_rows(comparisons.task, oriented.low, oriented.high)
    counts = count_by(number, oriented.three_way, len(row), len(Outcome))[:, [0, 1, 2, Outcome.UNANSWERED]]
    return Records(comparisons.task[row], oriented.low[row], oriented.high[row], counts)


def win_rate(counts: Floats) -> Floats:
    """From wins, losses and ties on the last axis. A tie is half a win, and no answer gives NaN."""
    with np.errstate(invalid="ignore"):
        return (counts[..., 0] + counts[..., 2] / 2) / counts[..., :3].sum(axis=-1)


@dataclass(frozen=True)
class Gap:
    elo: float
    ci_low: float
    ci_high: float
    probability: float  # That the gap is truly above 0.


def gap(board: Leaderboard, model: str, other: str) -> Gap | None:
    """None unless both are on the board, and linked. The interval allows for their errors being shared."""
    if not {model, other} <= set(board.models):
        return None
    interval, probability = board.gap_interval(model, other), board.probability_above(model, other)
    if interval is None or probability is None:
        return None
    return Gap(board[model].elo - board[other].elo, *interval, probability)
