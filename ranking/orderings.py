"""Rank correlations between any two sets of model scores: a fit, a scorer's means or an outside ranking."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Comparisons, Floats, Mask
from ranking.correlation import krcc, srcc
from ranking.estimators import Fit, gather
from ranking.graph import linked_groups
from ranking.methods import resolve
from ranking.reference import DRAWS, SEED, Correlation
from ranking.uncertainty import MIN_TASKS, Z


@dataclass(frozen=True)
class Ordering:
    models: tuple[str, ...]
    scores: Floats
    tasks: tuple[str, ...]  # Empty for a ranking that is taken as given.
    influence: Floats  # (tasks, models): each task's part in the scores' error.

    @classmethod
    def of_fit(cls, models: tuple[str, ...], tasks: tuple[str, ...], fit: Fit) -> "Ordering":
        influence = fit.influence()
        return cls(models, fit.scores, tasks if len(tasks) == len(influence) else ("",), influence)

    @classmethod
    def of_votes(
        cls, votes: Comparisons, method: str, *, judges: bool, finished: Mask | None = None
    ) -> "Ordering":
        """Of the largest linked group, and empty if there is none."""
        evidence = gather(votes, resolve(method, names_tasks=votes.names_tasks, judges=judges), finished)
        for models in linked_groups(evidence.tally)[:1]:
            return cls.of_fit(
                tuple(votes.models[i] for i in models), votes.tasks, evidence.among(models).fit()
            )
        return cls.given({})

    @property
    def by_model(self) -> dict[str, float]:
        return dict(zip(self.models, self.scores.tolist(), strict=True))

    @classmethod
    def given(cls, scores: Mapping[str, float]) -> "Ordering":
        return cls(tuple(scores), np.array(list(scores.values())), (), np.zeros((0, len(scores))))


@dataclass(frozen=True)
class Correlated:
    models: tuple[str, ...]  # Those that both sides rank.
    srcc: Correlation | None
    krcc: Correlation | None


def correlate(first: Ordering, second: Ordering) -> Correlated:
    """Intervals reweight the tasks, as the judge leaderboard's do. With too few tasks they are [−1, 1]."""
    models, sides = tuple(sorted(set(first.models) & set(second.models))), (first, second)
    if len(models) < 2:
        return Correlated(models, None, None)
    place = {task: index for index, task in enumerate(sorted({*first.tasks, *second.tasks}))}
    weights = np.random.default_rng(SEED).standard_normal((DRAWS, len(place)))
    scores, draws = [], []
    for side in sides:
        columns = [side.models.index(model) for model in models]
        shifts = weights[:, [place[task] for task in side.tasks]] @ side.influence[: len(side.tasks), columns]
        scores.append(side.scores[columns])
        draws.append(side.scores[columns] + shifts)
    too_few = any(0 < len(side.tasks) < MIN_TASKS for side in sides)
    found: list[Correlation | None] = []
    for measure in (srcc, krcc):
        value = float(measure(*scores))
        margin = (
            2.0 if too_few else Z * float(np.sqrt(np.mean((np.nan_to_num(measure(*draws)) - value) ** 2)))
        )
        low, high = max(value - margin, -1.0), min(value + margin, 1.0)
        found.append(None if np.isnan(value) else Correlation(value, low, high))
    return Correlated(models, *found)
