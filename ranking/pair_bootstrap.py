"""The paper's bootstrap: rounds of pairs spread evenly over the tasks, each pair with all its judges."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ranking.comparisons import Floats
from ranking.errors import RankingError
from ranking.estimators import Evidence
from ranking.methods import Method
from ranking.tally import COLUMNS, Tally

ROUNDS = 200
PAIRS_PER_ROUND = 2000
ROUNDS_AT_ONCE = 25
SEED = 0


def draw_rounds(tally: Tally, rounds: int = ROUNDS) -> Iterator[Tally]:
    rng = np.random.default_rng(SEED)
    counts = np.bincount(tally.cell)
    starts, cells = np.cumsum(counts) - counts, np.flatnonzero(counts)
    each, spare = divmod(PAIRS_PER_ROUND, len(cells))
    for _ in range(rounds):
        cell = np.concatenate([np.repeat(cells, each), rng.choice(cells, spare, replace=False)])
        drawn = tally.select(starts[cell] + rng.integers(counts[cell]))
        yield drawn.merged(drawn.cell, tally.n_cells)


def bootstrap_scores(evidence: Evidence) -> Floats:
    """(rounds, models): the scores of each round. NaN where a round drew no pair of a model."""
    if evidence.method is Method.CONSENSUS:
        raise RankingError(
            "The pair bootstrap would break up the annotators' own fits, so `consensus` cannot use it. "
            "Use the default intervals, or another method."
        )
    if evidence.tally.raters:
        raise RankingError(
            "The pair bootstrap would part adaptively chosen pairs from the answers that chose them. "
            "Use the default intervals, or another method."
        )
    rounds = list(draw_rounds(evidence.tally))
    if evidence.method in (Method.POOLED, Method.FLAT):
        return np.array([replace(evidence, tally=tally).fit().scores for tally in rounds])
    batches = (rounds[start : start + ROUNDS_AT_ONCE] for start in range(0, ROUNDS, ROUNDS_AT_ONCE))
    return np.concatenate([_fit_together(evidence, batch) for batch in batches])


def _fit_together(evidence: Evidence, rounds: list[Tally]) -> Floats:
    """Tasks are fitted apart, so many rounds are one fit in which each has its own tasks and models."""
    cells, models = evidence.tally.n_cells, evidence.tally.n_models
    number = np.repeat(np.arange(len(rounds)), [len(tally.cell) for tally in rounds])
    cell, low, high, weights, judged = (
        np.concatenate([getattr(t, name) for t in rounds]) for name in COLUMNS
    )
    places = cell + number * cells, low + number * models, high + number * models
    joined = Tally(cells * len(rounds), models * len(rounds), *places, weights, judged)
    fit = Evidence(evidence.method, joined, np.arange(joined.n_cells), joined.n_cells).fit()
    return fit.scores.reshape(len(rounds), models)
