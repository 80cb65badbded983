"""Correlating the ranking of a judge or an ensemble with the human one, on what they share."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ranking.comparisons import Comparisons, Floats, Ints, Mask
from ranking.correlation import krcc, srcc
from ranking.estimators import Evidence, Fit, gather
from ranking.graph import linked_groups
from ranking.methods import Method, choose, resolve
from ranking.pair_bootstrap import bootstrap_scores
from ranking.shares import number
from ranking.uncertainty import MIN_TASKS, Z

DRAWS = 200
SEED = 0


@dataclass(frozen=True)
class Correlation:
    value: float
    ci_low: float
    ci_high: float


@dataclass(frozen=True)
class Scored:
    """One side's votes on the shared tasks and models, and their fit."""

    evidence: Evidence
    fit: Fit

    def draws(self, per_task: Floats | None, rng: np.random.Generator) -> Floats:
        """Scores as other samples would give them: with the tasks reweighted as given, or else alone."""
        if per_task is not None:
            return self.fit.scores + per_task @ self.fit.influence()
        uncertainty = self.fit.uncertainty()
        covariance = uncertainty.tasks.covariance if uncertainty.tasks else uncertainty.votes
        return rng.multivariate_normal(
            self.fit.scores, covariance, DRAWS, method="eigh", check_valid="ignore"
        )


@dataclass(frozen=True)
class Match:
    """Two rankings of the same models on the same tasks. The arrays of each fit follow these names."""

    models: tuple[str, ...]
    tasks: tuple[str, ...]
    human: Scored
    judge: Scored
    stabilised: bool

    @cached_property
    def values(self) -> tuple[float | None, float | None]:
        """SRCC and KRCC: None if a side has all models equal."""
        human, judge = self.human.fit.scores, self.judge.fit.scores
        values = np.array([srcc(human, judge), krcc(human, judge)])
        if self.stabilised and np.isfinite(values).all():
            rounds = bootstrap_scores(self.judge.evidence)
            values = (values + np.nan_to_num([srcc(human, rounds), krcc(human, rounds)]).mean(axis=1)) / 2
        return number(values[0]), number(values[1])

    def correlations(self) -> tuple[Correlation | None, Correlation | None]:
        """SRCC and KRCC with 95% intervals for these models, over other samples of tasks.

        Resampling adds noise to rankings that already have it, which lowers a correlation. So the margin
        is the draws' root mean square distance from the estimate, and holds that shift too.
        """
        rng = np.random.default_rng(SEED)
        per_task = rng.standard_normal((DRAWS, len(self.tasks))) if len(self.tasks) >= MIN_TASKS else None
        human, judge = self.human.draws(per_task, rng), self.judge.draws(per_task, rng)
        results: list[Correlation | None] = []
        for value, measure in zip(self.values, (srcc, krcc), strict=True):
            if value is None:
                results.append(None)
                continue
            shifts = np.nan_to_num(measure(human, judge)) - measure(
                self.human.fit.scores, self.judge.fit.scores
            )
            margin = Z * float(np.sqrt(np.mean(shifts**2)))
            results.append(Correlation(value, max(value - margin, -1.0), min(value + margin, 1.0)))
        return results[0], results[1]


@dataclass
class Reference:
    """Human votes to hold judges against. Their fit is kept, so each further judge costs only its own."""

    human: Comparisons
    method: str = Method.POOLED
    finished: Mask | None = None  # As for `leaderboard`.
    _fits: dict[tuple[object, ...], Fit] = field(default_factory=dict, repr=False)

    def match(self, other: Comparisons, *, judges: bool = True) -> Match | None:
        """All raters of `other` together against the reference. None if they rank no two models in common."""
        by_task = self.human.names_tasks and other.names_tasks

        def names(side: Comparisons) -> dict[str, tuple[str, ...] | None]:
            return {"models": side.models, "tasks": side.tasks if by_task else None}

        other = other.select(other.answered & other.rows_within(**names(self.human)))
        while True:  # Dropping rows can take a task or model from one side, which the other then loses too.
            rows = self.human.answered & self.human.rows_within(**names(other))
            human = self.human.select(rows)
            if names(human) == names(other):
                break
            other = other.select(other.rows_within(**names(human)))
        finished = None if self.finished is None else self.finished[rows]
        ours = gather(human, resolve(self.method, names_tasks=by_task, judges=False), finished)
        theirs = gather(other, resolve(self.method, names_tasks=by_task, judges=judges))
        models = _linked_in_both(ours, theirs)
        if len(models) < 2:
            return None
        ours, theirs, shared = (
            ours.among(models),
            theirs.among(models),
            tuple(human.models[i] for i in models),
        )
        if (key := (shared, human.models, human.tasks, by_task)) not in self._fits:
            self._fits[key] = ours.fit()
        stabilised = judges and choose(Method, self.method) is Method.PAPER
        sides = Scored(ours, self._fits[key]), Scored(theirs, theirs.fit())
        return Match(shared, human.tasks if by_task else (), *sides, stabilised)


def _linked_in_both(*sides: Evidence) -> Ints:
    """Models that each side's votes link without passing through any model outside the set."""
    models = np.arange(sides[0].tally.n_models)
    while True:
        ours, theirs = (linked_groups(side.tally.among(models)) for side in sides)
        shared = max((np.intersect1d(a, b) for a in ours for b in theirs), key=len, default=models[:0])
        if len(shared) == len(models):
            return models
        models = models[shared]
