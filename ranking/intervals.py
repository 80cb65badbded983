"""The 95% intervals of one group's scores, by either way of resampling."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ranking.comparisons import Floats
from ranking.errors import RankingError
from ranking.estimators import Evidence, Fit
from ranking.pair_bootstrap import PAIRS_PER_ROUND, ROUNDS, bootstrap_scores
from ranking.uncertainty import LEVEL, MIN_TASKS


class Scope(StrEnum):
    """What an interval allows for."""

    TASKS = "tasks"
    VOTES = "votes"
    PAIRS = "pairs"


_SCOPE_NOTES = {
    Scope.TASKS: "95% intervals treat whole tasks as the sample, so they hold for other tasks like these.",
    Scope.VOTES: "95% intervals reflect the votes' own uncertainty, and hold for these tasks only: "
    f"it takes {MIN_TASKS} tasks to say how others would differ.",
    Scope.PAIRS: f"95% intervals are the paper's, from {ROUNDS} rounds of {PAIRS_PER_ROUND:,} pairs. "
    "They are for replication, and can miss their own estimate.",
}


def scope_note(scope: Scope, *, names_tasks: bool) -> str:
    if scope is Scope.VOTES and not names_tasks:
        return "95% intervals take the votes as independent (they name no task), for these tasks only."
    return _SCOPE_NOTES[scope]


@dataclass(frozen=True)
class Intervals:
    scope: Scope
    low: Floats
    high: Floats
    above: Floats  # [i, j] is the probability that i is above j.
    gap_floors: Floats  # [i, j] is the lower end of the interval of i less j.


def default_intervals(fit: Fit) -> Intervals:
    uncertainty, scores = fit.uncertainty(), fit.scores
    (down, up), scope = uncertainty.margins(), Scope.VOTES if uncertainty.tasks is None else Scope.TASKS
    gaps = uncertainty.probability_above(scores), uncertainty.gap_floors(scores)
    return Intervals(scope, scores - down, scores + up, *gaps)


def pair_intervals(evidence: Evidence) -> Intervals:
    rounds = bootstrap_scores(evidence)
    drawn = ~np.isnan(rounds)
    if (drawn.mean(axis=0) > 0.5).all():
        low, high = np.nanquantile(rounds, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
        if (high - low > 1e-6).all():
            wins = (rounds[:, :, None] > rounds[:, None, :]).sum(axis=0)
            met = drawn.T.astype(np.float64) @ drawn
            floors = [np.nanquantile(own[:, None] - rounds, (1 - LEVEL) / 2, axis=0) for own in rounds.T]
            return Intervals(Scope.PAIRS, low, high, (1 + (wins - wins.T) / met) / 2, np.array(floors))
    raise RankingError(
        "Some model has too few different pairs for the pair bootstrap to give it an interval. "
        "Use the default intervals."
    )
