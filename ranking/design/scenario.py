"""What the planner is asked about. This module imports no NumPy, so commands can list its options at once."""

from dataclasses import dataclass, field, fields
from typing import Any

from ranking.errors import RankingError


def _number(default: float, low: float, high: float, label: str) -> Any:
    return field(default=default, metadata={"low": low, "high": high, "label": label})


@dataclass(frozen=True)
class Scenario:
    models: int = _number(20, 2, 100, "Models")
    tasks: int = _number(150, 1, 100_000, "Tasks")
    annotators: int = _number(5, 1, 10_000, "Annotators")
    judges: int = _number(3, 1, 100, "Judges")
    seconds: float = _number(15.0, 0.1, 3600, "Seconds for a vote")
    hourly_rate: float = _number(40.0, 0, 100_000, "Dollars for an expert's hour")
    call_price: float = _number(0.02, 0, 1000, "Dollars for a judge's call")

    def __post_init__(self) -> None:
        for each in fields(self):
            low, high, label = each.metadata.values()
            if not low <= getattr(self, each.name) <= high:
                raise RankingError(f"{label} must be from {low:,} to {high:,}.")
