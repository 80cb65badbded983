"""Adding a model by comparing it with a few anchors (RAVEN-Eval, "Anchor-Based New Model Insertion")."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Floats, Ints, Mask
from ranking.correlation import ranks, srcc
from ranking.davidson import fit_cells
from ranking.errors import RankingError
from ranking.phrases import listed
from ranking.tally import Tally

TIERS = 5
PENALTY = 1.0  # τ
FEWEST_JUDGES = 3  # For a reliability.
COMPLETE = 0.9  # The share of their common tasks on which every two models of the pool were compared.
MOST_ADDED = 1 / 3  # Of the pool's size. The paper tested 5 models added to 15.


@dataclass(frozen=True)
class Anchors:
    tiers: list[list[int]]  # The pool's models, best tier first. In a tier, the most reliable come first.
    each: int  # K
    reliability: Floats | None  # Of each model, NaN outside the pool. None where the order is by lot.

    @property
    def pool(self) -> list[int]:
        return [model for tier in self.tiers for model in tier]

    def on(self, present: Mask | None = None) -> list[int]:
        """The anchors. Where one has no clip, the next of its tier stands in."""
        return [
            m for tier in self.tiers for m in [m for m in tier if present is None or present[m]][: self.each]
        ]


def complete_pool(tally: Tally, present: Mask) -> Ints:
    """The models that have all met each other. `present` says who could have on each task."""
    judged = np.zeros((tally.n_models,) * 2)
    judged[:] = np.bincount(tally.low * tally.n_models + tally.high, minlength=judged.size).reshape(
        judged.shape
    )
    judged += judged.T
    on_tasks = present[np.unique(tally.cell)].astype(np.float64)
    lacking = (judged < COMPLETE * (on_tasks.T @ on_tasks)) & ~np.eye(tally.n_models, dtype=bool)
    pool = judged.sum(axis=1) > 0
    while (gaps := lacking[:, pool].sum(axis=1) * pool).any():
        pool[np.lexsort([-judged.sum(axis=1), gaps])[-1]] = False
    return np.flatnonzero(pool)


def reliability(together: Tally, alone: Sequence[Tally]) -> Floats:
    """q: how well each judge alone follows the jury on a model's rank from task to task, less the spread."""
    jury = ranks(fit_cells(together).scores).T
    rho = np.array([list(map(srcc, ranks(fit_cells(tally).scores).T, jury)) for tally in alone])
    return rho.mean(axis=0) - PENALTY * rho.std(axis=0)


def choose_anchors(
    pool: Ints, scores: Floats, reliable: Floats | None, each: int, n_models: int, seed: int = 0
) -> Anchors:
    """`scores` and `reliable` follow `pool`. With no reliability, the anchors are drawn by lot."""
    if each < 1:
        raise RankingError("Take at least one anchor from each tier.")
    lots = np.random.default_rng(seed).random(len(pool))
    order = np.lexsort([lots] if reliable is None else [lots, -np.nan_to_num(reliable, nan=-np.inf)])
    tiers = [pool[order[np.isin(order, tier)]].tolist() for tier in _tiers(scores)]
    if reliable is None:
        return Anchors(tiers, each, None)
    by_model = np.full(n_models, np.nan)
    by_model[pool] = reliable
    return Anchors(tiers, each, by_model)


def staleness(anchors: Anchors, scores: Floats, names: Sequence[str], joining: int = 0) -> str:
    """Why the anchors no longer stand for the field, or "". `scores` are today's, NaN where there is none."""
    ranked = np.flatnonzero(~np.isnan(scores))
    added, reasons = set(ranked.tolist()) - set(anchors.pool), []
    if len(added) + joining > max(1, MOST_ADDED * len(anchors.pool)):
        reasons.append(f"{len(added) + joining} models rest on a pool of only {len(anchors.pool)}")
    for number, tier in enumerate(_tiers(scores[ranked]), 1):
        members = ranked[tier].tolist()
        newcomers = [names[model] for model in members if model in added]
        if 2 * len(newcomers) > len(members) > 1 and not set(members) & set(anchors.on()):
            reasons.append(f"today's tier {number}, with {listed(newcomers)}, has no anchor")
    advice = "A full run renews them, and pays only for the missing pairs."
    return f"The anchors have gone stale: {'; '.join(reasons)}. {advice}" if reasons else ""


def _tiers(scores: Floats) -> list[Ints]:
    return np.array_split(np.argsort(-scores, kind="stable"), min(TIERS, len(scores)))
