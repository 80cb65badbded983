"""Who was asked what, in the field's indices."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ranking.comparisons import Comparisons, Ints, Mask
from ranking.design.field import Field
from ranking.tally import Tally, tally_by_task


@dataclass(frozen=True)
class Record:
    """One row for each question put. A skip or a failure has `Outcome.UNANSWERED`."""

    rater: Ints
    lineup: Ints
    first: Ints
    second: Ints
    outcome: Ints

    @classmethod
    def of(cls, rows: ArrayLike) -> "Record":
        return cls(*np.asarray(rows, dtype=np.int64).reshape(-1, 5).T)

    def __len__(self) -> int:
        return len(self.outcome)

    def __add__(self, other: "Record") -> "Record":
        return Record(*map(np.append, vars(self).values(), vars(other).values()))

    def select(self, rows: Mask | Ints | slice) -> "Record":
        return Record(*(column[rows] for column in vars(self).values()))

    def asked(self, field: Field) -> Mask:
        return field.marked(self.lineup, self.first, self.second)

    def comparisons(self, field: Field, *, both_orders: bool = False, thin: bool = True) -> Comparisons:
        """With blank names. A lineup stands for its clips, which keeps matched samples apart."""
        sizes = field.n_models, field.n_tasks, int(self.rater.max(initial=0)) + 1, 1, len(field.task)
        models, tasks, raters, aspects, clips = (("",) * size for size in sizes)
        blank = np.zeros_like(self.outcome)
        columns = self.first, self.second, self.outcome, field.task[self.lineup], self.rater, blank
        return Comparisons(
            models,
            tasks,
            raters,
            aspects,
            clips,
            *columns,
            self.lineup,
            self.lineup,
            blank > 0,
            both_orders,
            thin,
        )

    def tally(self, field: Field, *, both_orders: bool = False, thin: bool = True) -> Tally:
        return tally_by_task(self.comparisons(field, both_orders=both_orders, thin=thin))
