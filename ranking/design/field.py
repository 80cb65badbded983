"""What can be compared, and what has been asked of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ranking.comparisons import Ints, Mask
from ranking.errors import RankingError
from ranking.round_robin import Pair

MOST_ENTRIES = 5_000_000  # Lineups × models²: 500 tasks of 100 models, or 12,500 of 20.


def check_size(lineups: int, models: int) -> None:
    if lineups * models**2 > MOST_ENTRIES:
        raise RankingError(
            f"Pairs cannot be chosen among {models:,} models on {lineups:,} tasks: "
            f"the limit for that many models is {MOST_ENTRIES // models**2:,} tasks."
        )


class Hand(NamedTuple):
    """A few pairs from one lineup, so that its prompt and rubric are read once for all of them."""

    lineup: int
    pairs: list[Pair]  # (low, high)
    overlap: bool = False


@dataclass(frozen=True, eq=False)
class Field:
    """A lineup is one clip from each of some models. A task has several where samples are matched."""

    present: Mask  # (lineups, models)
    task: Ints  # Of each lineup.

    @classmethod
    def complete(cls, tasks: int, models: int) -> "Field":
        return cls(np.ones((tasks, models), bool), np.arange(tasks))

    @property
    def n_models(self) -> int:
        return self.present.shape[1]

    @cached_property
    def n_tasks(self) -> int:
        return int(self.task.max(initial=-1)) + 1

    @cached_property
    def pairs(self) -> Mask:
        """(lineups, low, high): the pairs that exist."""
        return np.triu(self.present[:, :, None] & self.present[:, None, :], 1)

    @cached_property
    def on_task(self) -> Mask:
        """(tasks, models): who has a rival there."""
        found = np.zeros((self.n_tasks, self.n_models), bool)
        np.logical_or.at(found, self.task, self.present & (self.present.sum(axis=1, keepdims=True) > 1))
        return found

    @cached_property
    def entered(self) -> Mask:
        """The models that have a rival on some task."""
        return self.on_task.sum(axis=0) > 0

    def marked(self, lineup: Ints, first: Ints, second: Ints) -> Mask:
        """These pairs, laid out as `pairs` is."""
        marks = np.zeros_like(self.pairs)
        marks[lineup, np.minimum(first, second), np.maximum(first, second)] = True
        return marks
