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
    # Parts of the scores' error, whose Gram matrix is their covariance. There is one for each task, unless
    # the tasks are too few to say how others would differ; then they are the votes' own noise.
    errors: Floats

    @classmethod
    def of_fit(cls, models: tuple[str, ...], tasks: tuple[str, ...], fit: Fit) -> "Ordering":
        if len(tasks) >= MIN_TASKS:
            return cls(models, fit.scores, tasks, fit.influence())
        variances, axes = np.linalg.eigh(fit.uncertainty().votes)
        return cls(models, fit.scores, tasks, (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T)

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
    """The 95% intervals are made as the judge leaderboard's are, with each task reweighted on both sides."""
    models, sides = tuple(sorted(set(first.models) & set(second.models))), (first, second)
    if len(models) < 2:
        return Correlated(models, None, None)
    place = {task: index for index, task in enumerate(sorted({*first.tasks, *second.tasks}))}
    rng, scores, draws = np.random.default_rng(SEED), [], []
    per_task = rng.standard_normal((DRAWS, len(place)))
    for side in sides:
        if len(side.tasks) >= MIN_TASKS:
            weights = per_task[:, [place[task] for task in side.tasks]]
        else:
            weights = rng.standard_normal((DRAWS, len(side.errors)))
        columns = [side.models.index(model) for model in models]
        scores.append(side.scores[columns])
        draws.append(side.scores[columns] + weights @ side.errors[:, columns])
    found: list[Correlation | None] = []
    for measure in (srcc, krcc):
        value = float(measure(*scores))
        margin = Z * float(np.sqrt(np.mean((np.nan_to_num(measure(*draws)) - value) ** 2)))
        low, high = max(value - margin, -1.0), min(value + margin, 1.0)
        found.append(None if np.isnan(value) else Correlation(value, low, high))
    return Correlated(models, *found)
