"""The one form in which votes and verdicts reach the mathematics."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ranking.errors import RankingError

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


class Outcome(IntEnum):
    FIRST = 0
    SECOND = 1
    TIE = 2
    BOTH_GOOD = 3
    BOTH_BAD = 4
    UNANSWERED = 5  # A skip, refusal or unreadable reply: counted, and never fitted.


# Each tuple of names, and the columns that index it.
_COLUMNS = {
    "models": ("first", "second"),
    "tasks": ("task",),
    "raters": ("rater",),
    "aspects": ("aspect",),
    "clips": ("first_clip", "second_clip"),
}


@dataclass(frozen=True)
class Comparisons:
    """One row per vote or verdict. The arrays index the tuples of names, which are sorted.

    `first` was on the left, or was shown first. A column that the data lacks has the one name "".
    """

    models: tuple[str, ...]
    tasks: tuple[str, ...]
    raters: tuple[str, ...]
    aspects: tuple[str, ...]
    clips: tuple[str, ...]
    first: Ints
    second: Ints
    outcome: Ints
    task: Ints
    rater: Ints
    aspect: Ints
    first_clip: Ints  # Tells apart the samples of one model on one task.
    second_clip: Ints
    cold_start: Mask
    both_orders: bool = False
    thin: bool = False  # Spread thinly over tasks by design, which calls for `ranking.thin`.

    def __len__(self) -> int:
        return len(self.outcome)

    @classmethod
    def from_names(
        cls,
        first: Sequence[str],
        second: Sequence[str],
        outcome: ArrayLike,
        *,
        task: Sequence[str] | None = None,
        rater: Sequence[str] | None = None,
        aspect: Sequence[str] | None = None,
        first_clip: Sequence[str] | None = None,
        second_clip: Sequence[str] | None = None,
        cold_start: ArrayLike | None = None,
        both_orders: bool = False,
    ) -> "Comparisons":
        """Build from columns of names, and a column of `Outcome` values."""
        outcomes = np.asarray(outcome, dtype=np.int64)
        given = {"first": first, "second": second, "task": task, "rater": rater, "aspect": aspect}
        columns = given | {"first_clip": first_clip, "second_clip": second_clip}
        fields: dict[str, Any] = {}
        for label, members in _COLUMNS.items():
            fields[label], codes = _encode([columns[member] for member in members], len(outcomes))
            fields |= dict(zip(members, codes, strict=True))
        for row in np.flatnonzero(fields["first"] == fields["second"])[:1]:
            raise RankingError(f"Row {row + 1} compares {first[row]!r} with itself.")
        for row in np.flatnonzero((outcomes < min(Outcome)) | (outcomes > max(Outcome)))[:1]:
            raise RankingError(f"Row {row + 1} has the unknown outcome {outcomes[row]}.")
        cold = np.zeros(len(outcomes), bool) if cold_start is None else np.asarray(cold_start, dtype=bool)
        return cls(**fields, outcome=outcomes, cold_start=cold, both_orders=both_orders)

    @classmethod
    def concat(cls, parts: Sequence["Comparisons"]) -> "Comparisons":
        """The rows of all parts, in order. Equal names are the same model, task or rater."""
        if len({part.both_orders for part in parts}) > 1:
            raise RankingError("Verdicts given in both orders cannot be ranked together with single votes.")
        fields: dict[str, Any] = {}
        for label, members in _COLUMNS.items():
            fields[label], maps = _encode([getattr(part, label) for part in parts])
            for member in members:
                recoded = [codes[getattr(part, member)] for part, codes in zip(parts, maps, strict=True)]
                fields[member] = np.concatenate(recoded)
        for member in ("outcome", "cold_start"):
            fields[member] = np.concatenate([getattr(part, member) for part in parts])
        return cls(**fields, both_orders=parts[0].both_orders, thin=any(part.thin for part in parts))

    def take(self, rows: Mask | Ints | slice) -> "Comparisons":
        """These rows, with all names and their indices as they are."""
        rows = np.arange(len(self))[rows]  # Indices are applied faster than a mask, column after column.
        columns = ("outcome", "cold_start", *chain.from_iterable(_COLUMNS.values()))
        return replace(self, **{column: getattr(self, column)[rows] for column in columns})

    def select(self, rows: Mask | Ints | slice) -> "Comparisons":
        """These rows. Names that no longer occur are dropped, so the indices change."""
        taken, fields = self.take(rows), dict[str, Any]()
        for label, members in _COLUMNS.items():
            names = getattr(self, label)
            columns = [getattr(taken, member) for member in members]
            used = np.zeros(len(names), bool)
            for column in columns:
                used[column] = True
            codes = np.cumsum(used) - 1
            fields[label] = tuple(names[index] for index in np.flatnonzero(used).tolist())
            for member, column in zip(members, columns, strict=True):
                fields[member] = column if used.all() else codes[column]
        return replace(taken, **fields)

    def rows_within(self, **names: Collection[str] | None) -> Mask:
        """The rows that lie wholly within the given `models`, `tasks`, `raters` and `aspects`."""
        keep = np.ones(len(self), bool)
        for label, given in names.items():
            if given is not None and not (wanted := set(given)).issuperset(getattr(self, label)):
                allowed = np.array([name in wanted for name in getattr(self, label)], dtype=bool)
                for member in _COLUMNS[label]:
                    keep &= allowed[getattr(self, member)]
        return keep

    def only(self, **names: Collection[str] | None) -> "Comparisons":
        """Select `rows_within` these names."""
        keep = self.rows_within(**names)
        return self if keep.all() else self.select(keep)

    @property
    def answered(self) -> Mask:
        return self.outcome != Outcome.UNANSWERED

    @property
    def names_tasks(self) -> bool:
        return any(self.tasks)


def _encode(columns: Sequence[Sequence[str] | None], rows: int = 0) -> tuple[tuple[str, ...], list[Ints]]:
    """The sorted names in all columns, and each column as indices. A missing column is `rows` of ""."""
    names = sorted(set().union(*([""] if column is None else column for column in columns)))
    index = {name: code for code, name in enumerate(names)}
    return tuple(map(str, names)), [
        np.zeros(rows, np.int64)
        if column is None
        else np.fromiter(map(index.__getitem__, column), np.int64, len(column))
        for column in columns
    ]
