"""Columns, cells and series that several results share."""

import math
from collections.abc import Sequence
from typing import Any, Protocol

from ranking.intervals import Scope
from ranking.standings import Leaderboard, Standing
from reports.charts import Series
from reports.document import Cell, Column, Kind, Link, plain

MODEL, TASK, JUDGE = Column("model", "Model"), Column("task", "Task"), Column("judge", "Judge")
PROMPT = Column("prompt", "Prompt")
RANK = Column("rank", "Rank", Kind.RANK)
ELO = Column("elo", "Elo [95% interval]", Kind.ELO, interval=True)
SRCC = Column("srcc", "SRCC", Kind.RATIO, interval=True)
KRCC = Column("krcc", "KRCC", Kind.RATIO, interval=True)
TASKS, MODELS = Column("tasks", "Tasks", Kind.COUNT), Column("models", "Models", Kind.COUNT)
CHANCE = Column("probability_above", "Chance that it is better", Kind.CHANCE)
SCOPE = Column("scope", "The interval holds for")
PAIRS_CAPTION = "Counts are for the first model.", "A row leads to the two clips, with every vote and reply."
RECORD = tuple(Column(key, key.capitalize(), Kind.COUNT) for key in ("wins", "losses", "ties"))


class Estimate(Protocol):
    @property
    def ci_low(self) -> float | None: ...
    @property
    def ci_high(self) -> float | None: ...


def estimate(found: Estimate | None, field: str = "value", link: Link | None = None) -> Cell:
    return Cell(getattr(found, field), found.ci_low, found.ci_high, link) if found else Cell(None)


def series(name: str, cells: Sequence[Cell]) -> Series:
    def numbers(field: str) -> list[float]:
        return [math.nan if (value := plain(getattr(cell, field))) is None else value for cell in cells]

    return Series(name, numbers("value"), numbers("low"), numbers("high"))


def grouped(group: str, columns: Sequence[Column]) -> list[Column]:
    return [Column(f"{group}: {c.key}", c.label, c.kind, c.interval, group) for c in columns]


def counts(values: Any) -> list[int]:
    """Wins, losses and ties as whole numbers."""
    return [int(value) for value in values[:3]]


def scope(board: Leaderboard, model: str) -> str:
    sampled = board.groups[board[model].group - 1].intervals.scope is Scope.TASKS
    return "tasks like these" if sampled else "these tasks only"


def rank_range(standing: Standing) -> str:
    low, high = standing.rank_low, standing.rank_high
    return str(low) if low == high else f"{low}–{high}"


def model_labels(board: Leaderboard) -> list[str]:
    """For figures, which must not let groups that never met look comparable."""
    return [
        f"{row.model} (group {row.group})" if len(board.groups) > 1 else row.model for row in board.standings
    ]
