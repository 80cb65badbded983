"""How σ and the ranking settled as one annotator voted on one task."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ranking.comparisons import Outcome
from ranking.correlation import srcc
from ranking.scheduling.task import Answer, TaskState


class Point(NamedTuple):
    votes: int
    sigma: float  # The mean over models.
    srcc: float | None  # At a refit, with the ranking of the refit before it.


def convergence(state: TaskState, answers: Iterable[Answer]) -> list[Point]:
    """One point for each vote that ranks a pair."""
    points: list[Point] = []
    for answer in answers:
        state = state.after(answer)
        if answer.outcome == Outcome.UNANSWERED:
            continue
        agreement = math.nan
        if not state.since_refit and len(state.checkpoints) > 1:
            agreement = float(srcc(*(checkpoint.scores for checkpoint in state.checkpoints[-2:])))
        points.append(Point(len(points) + 1, state.mean_sigma, None if math.isnan(agreement) else agreement))
    return points
