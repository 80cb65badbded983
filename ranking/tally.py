"""The sufficient statistics of every fit: outcome weights for each pair of models in each cell."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from ranking.comparisons import Comparisons, Floats, Ints, Mask, Outcome
from ranking.keys import count_by, group_rows, sum_by
from ranking.pairs import Oriented, Verdicts, join_orders, orient

COLUMNS = ("cell", "low", "high", "weights", "judged")


class Trust(Enum):
    """What becomes of a verdict that changed with the order."""

    SCALED = auto()  # The paper's λ: the pair counts by the share of its judges that are confident.
    FULL = auto()
    CONFIDENT_ONLY = auto()


@dataclass(frozen=True)
class Raters:
    """Who gave each row of a tally, and what they answered."""

    rater: Ints
    answers: Floats  # As in `Verdicts`. Single votes have 0 in the last column.
    both_orders: bool

    def take(self, rows: Mask | Ints) -> "Raters":
        return Raters(self.rater[rows], self.answers[rows], self.both_orders)


@dataclass(frozen=True)
class Tally:
    """One row for each cell and pair of models, sorted by cell. A cell is usually a task."""

    n_cells: int
    n_models: int
    cell: Ints
    low: Ints
    high: Ints
    weights: Floats  # (rows, 3): `low` is better, `high` is better, tie.
    judged: Floats  # The row's part of |P|: its plain votes, or its judged pairs with λ = 0 included.
    lone_verdicts: int = 0  # Answers left out for want of one in the other order.
    judges_per_pair: float = 1.0  # Each unit of weight is a mean over this many answers.
    raters: Raters | None = None  # A thin design keeps each rater's rows apart.

    @property
    def total(self) -> Floats:
        return self.weights @ np.ones(3)

    def select(self, rows: Mask | Ints) -> "Tally":
        if rows.dtype == bool and rows.all():
            return self
        columns = {name: getattr(self, name)[rows] for name in COLUMNS}
        return replace(self, **columns, raters=self.raters and self.raters.take(rows))

    def among(self, models: Ints) -> "Tally":
        """The pairs within these models, given in ascending order, which are numbered afresh."""
        if len(models) == self.n_models:
            return self
        number = np.full(self.n_models, -1)
        number[models] = np.arange(len(models))
        kept = self.select((number[self.low] >= 0) & (number[self.high] >= 0))
        return replace(kept, n_models=len(models), low=number[kept.low], high=number[kept.high])

    def merged(self, cell: Ints, n_cells: int) -> "Tally":
        """The rows moved to other cells, and added up where they meet."""
        number, row = group_rows(cell, self.low, self.high)
        weights = sum_by(number, self.weights, len(row))
        judged = np.bincount(number, self.judged, len(row)).astype(np.float64)
        columns = cell[row], self.low[row], self.high[row], weights, judged
        return Tally(n_cells, self.n_models, *columns, self.lone_verdicts, self.judges_per_pair)

    def without_raters(self) -> "Tally":
        return self.merged(self.cell, self.n_cells) if self.raters else self

    def as_votes(self) -> "Tally":
        """The pairs that have weight, where a mean over judges counts once for each of them.

        Taken for one vote, a mean varies less than a vote must, and hides how much tasks differ.
        """
        merged = self.without_raters()
        kept = merged.select(merged.total > 0)
        return replace(kept, weights=kept.weights * self.judges_per_pair, judges_per_pair=1.0)


def tally_by_task(comparisons: Comparisons, trust: Trust = Trust.SCALED) -> Tally:
    oriented = orient(comparisons)
    if comparisons.both_orders:
        return tally_verdicts(comparisons, oriented, join_orders(comparisons, oriented), trust)
    rater = [comparisons.rater] * comparisons.thin
    number, row = group_rows(comparisons.task, *rater, oriented.low, oriented.high)
    counts = count_by(number, oriented.outcome, len(row), len(Outcome))
    weights = counts[:, :3].copy()
    weights[:, Outcome.TIE] += counts[:, Outcome.BOTH_GOOD] + counts[:, Outcome.BOTH_BAD]
    answers = np.pad(weights, [(0, 0), (0, 1)]) if comparisons.thin else None
    return _tally_of(comparisons, oriented, row, weights, weights @ np.ones(3), answers)


def tally_verdicts(
    comparisons: Comparisons, oriented: Oriented, verdicts: Verdicts, trust: Trust = Trust.SCALED
) -> Tally:
    """The tally of these verdicts, which may be those of only some of the judges."""
    if comparisons.thin and verdicts.answers is not None:
        return _tally_by_judge(comparisons, oriented, verdicts, verdicts.answers)
    unit, entry = group_rows(verdicts.unit)
    confident = sum_by(unit, verdicts.confident, len(entry)) / np.bincount(unit)[:, None]
    weights, judged = _weigh(confident, trust)
    judges = len(unit) / len(entry) if len(entry) else 1.0
    units = _tally_of(comparisons, oriented, verdicts.row[entry], weights, judged)
    return replace(
        units.merged(units.cell, units.n_cells), lone_verdicts=verdicts.lone, judges_per_pair=judges
    )


def _tally_by_judge(
    comparisons: Comparisons, oriented: Oriented, verdicts: Verdicts, answers: Floats
) -> Tally:
    """The weights count confident verdicts, so that only those link models."""
    keys = comparisons.task, comparisons.rater, oriented.low, oriented.high
    number, entry = group_rows(*(key[verdicts.row] for key in keys))
    weights, answers = (sum_by(number, values, len(entry)) for values in (verdicts.confident, answers))
    judged = np.bincount(number).astype(np.float64)
    tally = _tally_of(comparisons, oriented, verdicts.row[entry], weights, judged, answers)
    return replace(tally, lone_verdicts=verdicts.lone)


def _tally_of(
    comparisons: Comparisons,
    oriented: Oriented,
    row: Ints,
    weights: Floats,
    judged: Floats,
    answers: Floats | None = None,
) -> Tally:
    pairs = comparisons.task[row], oriented.low[row], oriented.high[row]
    sizes = len(comparisons.tasks), len(comparisons.models)
    raters = None if answers is None else Raters(comparisons.rater[row], answers, comparisons.both_orders)
    return Tally(*sizes, *pairs, weights, judged, raters=raters).select(judged > 0)


def _weigh(confident: Floats, trust: Trust) -> tuple[Floats, Floats]:
    """A pair's weights and its part of |P|, from its judges' mean confident weight on each outcome."""
    share = confident @ np.ones(3)
    if trust is Trust.CONFIDENT_ONLY:
        return confident / np.where(share > 0, share, 1)[:, None], (share > 0).astype(np.float64)
    weights = confident + np.outer(1 - share, [0.5, 0.5, 0])
    return weights * share[:, None] if trust is Trust.SCALED else weights, np.ones(len(share))
