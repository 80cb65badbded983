"""Comparisons seen from the models' side, with the screen side taken out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ranking.comparisons import Comparisons, Floats, Ints, Mask, Outcome
from ranking.keys import group_rows

_SWAPPED = np.array([Outcome.SECOND, Outcome.FIRST, *list(Outcome)[2:]])
_THREE_WAY = np.array([Outcome.FIRST, Outcome.SECOND, *[Outcome.TIE] * 3, Outcome.UNANSWERED])


@dataclass(frozen=True)
class Oriented:
    """Each row with the model of the lower index first."""

    low: Ints
    high: Ints
    outcome: Ints
    swapped: Mask

    @property
    def three_way(self) -> Ints:
        """The outcomes with "both good" and "both bad" as ties."""
        return _THREE_WAY[self.outcome]


def orient(comparisons: Comparisons) -> Oriented:
    first, second, outcome = comparisons.first, comparisons.second, comparisons.outcome
    swapped = first > second
    return Oriented(
        np.minimum(first, second),
        np.maximum(first, second),
        np.where(swapped, _SWAPPED[outcome], outcome),
        swapped,
    )


def number_units(comparisons: Comparisons, oriented: Oriented) -> tuple[Ints, Ints]:
    """Each row's unit (a task and aspect with an unordered pair of clips), and one row of each unit."""
    columns = [comparisons.task, comparisons.aspect, oriented.low, oriented.high]
    if len(comparisons.clips) > 1:
        clips = comparisons.first_clip, comparisons.second_clip
        columns += [np.where(oriented.swapped, *clips[::-1]), np.where(oriented.swapped, *clips)]
    return group_rows(*columns)


@dataclass(frozen=True)
class Verdicts:
    """One entry for each unit that a judge answered in both orders."""

    row: Ints  # One of the rows that the entry came from.
    unit: Ints
    confident: Floats  # (entries, 3): 1 on the outcome that both orders gave, if they gave the same.
    lone: int  # Answers left out for want of one in the other order.
    # For a thin design, (entries, 4): how many of the two orders gave each outcome, and then by how many
    # the video shown first won more than the second.
    answers: Floats | None

    def take(self, kept: Mask) -> "Verdicts":
        answers = None if self.answers is None else self.answers[kept]
        return Verdicts(self.row[kept], self.unit[kept], self.confident[kept], self.lone, answers)


def join_orders(comparisons: Comparisons, oriented: Oriented) -> Verdicts:
    """Match each judge's two orders. Repeated answers are averaged over every way to match them."""
    unit, _ = number_units(comparisons, oriented)
    entry, row = group_rows(unit, comparisons.rater)
    slot, answer = 2 * entry + oriented.swapped, oriented.three_way
    # One outcome at a time: a table of all of them would be the largest array of the whole command.
    counts = [
        np.bincount(slot[answer == outcome], minlength=2 * len(row)).astype(np.int32) for outcome in range(3)
    ]
    answers = counts[0] + counts[1] + counts[2]
    forward, backward = answers[0::2], answers[1::2]
    whole = np.flatnonzero((forward > 0) & (backward > 0))
    confident = np.empty((len(whole), 3))
    for outcome, count in enumerate(counts):
        confident[:, outcome] = count[0::2][whole] / forward[whole] * count[1::2][whole] / backward[whole]
    lone = int(answers.sum() - forward[whole].sum() - backward[whole].sum())
    each = _each_order(np.stack(counts, axis=1).reshape(-1, 2, 3)[whole]) if comparisons.thin else None
    return Verdicts(row[whole], unit[row[whole]], confident, lone, each)


def _each_order(counts: NDArray[np.int32]) -> Floats:
    forward, backward = (counts / counts.sum(axis=2, keepdims=True)).transpose(1, 0, 2)
    return np.column_stack([forward + backward, (forward - backward) @ [1, -1, 0]])
