"""What a design is given, and what it gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from accounts.models import Project
from judging.models import Judge
from judging.questions import Pairs


@dataclass(frozen=True)
class Stage:
    """The verdicts of earlier rounds are in `judging.results`."""

    project: Project
    judges: list[Judge]
    spec: Mapping[str, Any]  # With the lineups, by sampling, as they were when the run was planned.
    earlier: Sequence[Mapping[str, Pairs]]  # The rounds so far, by the judges' ids.
    budget_left: float | None
    batch: bool


@dataclass(frozen=True)
class Chosen:
    pairs: dict[int, Pairs]  # By the judges' ids. Empty once the design is done.
    note: str = ""
    later_calls: int = 0  # A forecast for the rounds to come.
    later_cost: float | None = 0


# A design's choice is stored, so it holds however many workers there are and however often they restart.
Design = Callable[[Stage], Chosen]
