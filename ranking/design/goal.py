"""What a study or a run is for. This module imports no NumPy, so commands can list the aims at once."""

import math
from dataclasses import dataclass
from enum import StrEnum

from ranking.errors import RankingError


class Aim(StrEnum):
    LEADERBOARD = "leaderboard"
    TOP = "top"
    MODEL = "model"
    TASKS = "tasks"


AIM_CHOICES = [
    (Aim.LEADERBOARD.value, "The whole leaderboard"),
    (Aim.TOP.value, "The top models"),
    (Aim.MODEL.value, "One model against the rest"),
    (Aim.TASKS.value, "The ranking within each task"),
]


@dataclass(frozen=True)
class Goal:
    aim: str = Aim.LEADERBOARD
    top: int = 3
    model: int | None = None  # Its index for the mathematics, and its id where a goal is stored.
    precision: float | None = None  # In Elo: how far the 95% intervals aimed at may reach, on average.

    def __post_init__(self) -> None:
        if self.aim not in list(Aim):
            raise RankingError(f"The aim is one of {', '.join(Aim)}, not {self.aim!r}.")
        if self.top < 1:
            raise RankingError("Aim at the top 1 or more.")
        if self.aim == Aim.MODEL and self.model is None:
            raise RankingError("Name the model to aim at.")
        if self.precision is not None and not 0 < self.precision < math.inf:
            raise RankingError("The precision is a number of Elo points above zero, such as 60.")
