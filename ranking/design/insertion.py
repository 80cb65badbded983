"""The anchors of a run, and the paper's experiment on how well they would have served (its table 3)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice

import numpy as np

from ranking.comparisons import Comparisons, Floats, Ints, Mask
from ranking.design.anchors import FEWEST_JUDGES, TIERS, Anchors, choose_anchors, complete_pool, reliability
from ranking.errors import RankingError
from ranking.estimators import Evidence
from ranking.methods import Method
from ranking.tally import Tally, tally_by_task

SPLITS = 10
ADDED = 0.25  # 5 of 20.
MOST_JURIES = 3  # Of each size.
FEWEST_MODELS = TIERS + 3  # With fewer, nearly every model of the pool is an anchor.


@dataclass(frozen=True)
class Trial:
    """One setting, over all splits and juries."""

    each: int
    judges: int
    by_reliability: bool
    pairs: float  # The share of the full run's.
    scores: Floats  # (fits, models of the pool)


@dataclass(frozen=True)
class Jury:
    """Some judges' verdicts. Every tally keeps their numbering of the tasks and models."""

    verdicts: Comparisons
    method: Method = Method.POOLED

    @cached_property
    def together(self) -> Tally:
        return tally_by_task(self.verdicts)

    @cached_property
    def judges(self) -> list[int]:
        return np.unique(self.verdicts.rater[self.verdicts.answered]).tolist()

    @cached_property
    def alone(self) -> list[Tally]:
        return [self.of((judge,)) for judge in self.judges]

    def of(self, judges: tuple[int, ...]) -> Tally:
        return tally_by_task(self.verdicts.take(np.isin(self.verdicts.rater, judges)))

    def scores(self, tally: Tally) -> Floats:
        """NaN for a model with no verdict."""
        seen, scores = np.union1d(tally.low, tally.high), np.full(tally.n_models, np.nan)
        scores[seen] = (
            Evidence(self.method, tally.among(seen), np.arange(tally.n_cells), tally.n_cells).fit().scores
        )
        return scores

    def pool(self, present: Mask | None = None) -> Ints:
        """`present` says who has a clip on each task, and is otherwise read from the verdicts."""
        if present is None:
            present = np.zeros((self.together.n_cells, self.together.n_models), bool)
            present[self.verdicts.task, self.verdicts.first] = True
            present[self.verdicts.task, self.verdicts.second] = True
        if len(pool := complete_pool(self.together, present)) < 2:
            raise RankingError(
                "Anchors come from models that have all met each other, and these judges have no such run. "
                "Make a full run first, or add the model with the adaptive design."
            )
        return pool

    def merits(self, pool: Ints) -> tuple[Floats, Floats | None]:
        """The scores and reliabilities of a pool, from the verdicts within it alone."""
        together, alone = self.together.among(pool), [tally.among(pool) for tally in self.alone]
        alone = [tally for tally in alone if len(tally.cell)]
        return self.scores(together), reliability(together, alone) if len(alone) >= FEWEST_JUDGES else None

    def anchors(self, each: int, present: Mask | None = None) -> Anchors:
        pool = self.pool(present)
        return choose_anchors(pool, *self.merits(pool), each, self.together.n_models)


def split_trials(jury: Jury, pool: Ints) -> list[Trial]:
    """Again and again, a quarter of the pool is taken out and put back through anchors."""
    if len(pool) < FEWEST_MODELS:
        raise RankingError(f"The experiment needs {FEWEST_MODELS} models that have all met, not {len(pool)}.")
    everyone, size = len(jury.judges), jury.together.n_models
    juries = {
        count: [jury.of(some) for some in islice(combinations(jury.judges, count), MOST_JURIES)]
        for count in sorted({1, min(2, everyone), everyone})
    }
    found: dict[tuple[int, int, bool], list[tuple[float, Floats]]] = {}
    for split in range(SPLITS):
        kept = np.sort(np.random.default_rng(split).permutation(pool)[round(ADDED * len(pool)) :])
        scores, reliable = jury.merits(kept)
        for each in (1, 2):
            for count, tallies in juries.items():
                for merit in [None, reliable] if count == everyone and reliable is not None else [None]:
                    met = _met(choose_anchors(kept, scores, merit, each, size, split), pool, size)
                    share = met.sum() / (len(pool) * (len(pool) - 1))
                    found.setdefault((each, count, merit is not None), []).extend(
                        (share, jury.scores(tally.select(met[tally.low, tally.high]))[pool])
                        for tally in tallies
                    )
    return [
        Trial(*setting, float(np.mean([x for x, _ in fits])), np.array([x for _, x in fits]))
        for setting, fits in found.items()
    ]


def _met(anchors: Anchors, pool: Ints, size: int) -> Mask:
    met = np.zeros((size, size), bool)
    met[np.ix_(anchors.pool, anchors.pool)] = met[np.ix_(anchors.on(), pool.tolist())] = True
    return (met | met.T) & ~np.eye(size, dtype=bool)
