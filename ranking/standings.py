"""What a leaderboard holds."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ranking.comparisons import Floats
from ranking.elo import ELO_CENTRE, ELO_PER_UNIT
from ranking.errors import RankingError
from ranking.estimators import Fit
from ranking.intervals import Intervals
from ranking.methods import Method
from ranking.pooled import PooledFit


@dataclass(frozen=True)
class Standing:
    model: str
    group: int  # From 1. Scores and ranks mean something only within a group.
    rank: int
    rank_low: int  # The best rank that the model may hold.
    rank_high: int
    elo: float
    ci_low: float
    ci_high: float
    votes: int
    unanswered: int
    tasks: int
    not_separated_from: tuple[str, ...]  # The models whose gap to this one has 0 in its 95% interval.
    paper_elo: float | None
    # The two parts of `raven`, whether it is the ranking or stands beside it: its Elo is their difference.
    task_mean: float | None
    task_sd: float | None


@dataclass(frozen=True)
class Group:
    """Models that the votes link. Its arrays follow `models`, which is sorted by name."""

    models: tuple[str, ...]
    fit: Fit = field(repr=False)
    intervals: Intervals = field(repr=False)


@dataclass(frozen=True)
class Leaderboard:
    method: Method
    aspect: str | None
    standings: tuple[Standing, ...]  # Best first, group by group.
    groups: tuple[Group, ...]
    unranked: tuple[str, ...]  # Models that no usable vote links to another.
    paper_method: Method | None  # Of `paper_elo`; None when it cannot be given.
    tasks: tuple[str, ...] = field(repr=False)
    votes: int
    unanswered: int
    interval_note: str
    notes: tuple[str, ...]

    @property
    def models(self) -> tuple[str, ...]:
        """The ranked models, best first."""
        return tuple(standing.model for standing in self.standings)

    def __getitem__(self, model: str) -> Standing:
        for standing in self.standings:
            if standing.model == model:
                return standing
        raise RankingError(f"{model!r} is not on this leaderboard.")

    def probability_above(self, model: str, other: str) -> float | None:
        """The probability that `model` is truly above `other`. None when nothing links them."""
        if (found := self._locate(model, other)) is None:
            return None
        intervals, i, j = found
        return float(intervals.above[i, j])

    def gap_interval(self, model: str, other: str) -> tuple[float, float] | None:
        """The 95% interval of `model`'s Elo less `other`'s. None when nothing links them."""
        if (found := self._locate(model, other)) is None:
            return None
        intervals, i, j = found
        return ELO_PER_UNIT * float(intervals.gap_floors[i, j]), -ELO_PER_UNIT * float(
            intervals.gap_floors[j, i]
        )

    def probabilities(self) -> Floats:
        """`probability_above` for all of `models` against each other, with NaN between groups."""
        table = np.full((len(self.standings),) * 2, np.nan)
        for group, places in zip(self.groups, self._places(), strict=True):
            table[np.ix_(places, places)] = group.intervals.above
        return table

    def task_scores(self) -> Floats:
        """Elo, with a row for each of `tasks` and a column for each of `models`. NaN means no vote."""
        table = np.full((len(self.tasks), len(self.standings)), np.nan)
        for group, places in zip(self.groups, self._places(), strict=True):
            table[:, places] = ELO_CENTRE + ELO_PER_UNIT * group.fit.task_scores()
        return table

    def rows(self) -> list[dict[str, Any]]:
        """One dictionary a model, as a DataFrame's constructor takes them."""
        return [vars(row) | {"not_separated_from": list(row.not_separated_from)} for row in self.standings]

    def document(self) -> dict[str, Any]:
        return {
            "method": self.method.value,
            "paper_method": self.paper_method and self.paper_method.value,
            "aspect": self.aspect,
            "votes": self.votes,
            "unanswered": self.unanswered,
            "tasks": sum(map(bool, self.tasks)),
            "models": self.rows(),
            "groups": [self._describe(number) for number in range(1, len(self.groups) + 1)],
            "unranked": list(self.unranked),
            "probability_above": [
                [None if math.isnan(value) else round(value, 6) for value in row]
                for row in self.probabilities().tolist()
            ],
            "interval_note": self.interval_note,
            "notes": list(self.notes),
        }

    def _describe(self, number: int) -> dict[str, Any]:
        group = self.groups[number - 1]
        pooled = group.fit if isinstance(group.fit, PooledFit) else None
        return {
            "group": number,
            "models": [row.model for row in self.standings if row.group == number],
            "interval_scope": group.intervals.scope.value,
            "task_sd": pooled and ELO_PER_UNIT * pooled.task_sd,
            "tie_weight": pooled and pooled.tie_weight,
        }

    def _locate(self, model: str, other: str) -> tuple[Intervals, int, int] | None:
        if self[model].group != self[other].group:
            return None
        group = self.groups[self[model].group - 1]
        return group.intervals, group.models.index(model), group.models.index(other)

    def _places(self) -> list[list[int]]:
        place = {model: index for index, model in enumerate(self.models)}
        return [[place[model] for model in group.models] for group in self.groups]
