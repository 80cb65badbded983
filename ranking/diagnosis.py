"""Counting the votes behind a leaderboard, and saying what could not be used and why."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranking.comparisons import Comparisons, Ints
from ranking.errors import RankingError
from ranking.estimators import Evidence
from ranking.graph import cell_graphs
from ranking.keys import group_rows
from ranking.methods import ABLATIONS, Method
from ranking.pairs import join_orders, number_units, orient
from ranking.phrases import counted, listed
from ranking.standings import Group


@dataclass(frozen=True)
class Counts:
    """For each model."""

    votes: Ints
    unanswered: Ints
    tasks: Ints

    def of(self, models: Ints) -> "Counts":
        return Counts(self.votes[models], self.unanswered[models], self.tasks[models])


def count_votes(comparisons: Comparisons) -> Counts:
    n_models, answered = len(comparisons.models), comparisons.answered
    sides = comparisons.first, comparisons.second
    rows = np.sum([np.bincount(side, minlength=n_models) for side in sides], axis=0)
    unanswered = np.bincount(np.concatenate([side[~answered] for side in sides]), minlength=n_models)
    tasks = np.zeros(n_models, np.int64)
    if comparisons.names_tasks:
        model = np.concatenate([side[answered] for side in sides])
        _, distinct = group_rows(np.tile(comparisons.task[answered], 2), model)
        tasks = np.bincount(model[distinct], minlength=n_models)
    return Counts(rows - unanswered, unanswered, tasks)


def check_orders(comparisons: Comparisons) -> None:
    """Refuse verdicts whose two orders could be matched only by guessing."""
    if comparisons.both_orders and not comparisons.names_tasks:
        oriented = orient(comparisons)
        _, distinct = group_rows(
            number_units(comparisons, oriented)[0], comparisons.rater, 1 * oriented.swapped
        )
        if len(distinct) < len(comparisons):
            raise RankingError(
                "The same pair of models is judged several times and no task is named, so its two orders "
                "cannot be matched. Add a `task` column."
            )


def explain_unranked(comparisons: Comparisons, method: Method) -> RankingError:
    """Why no two models are linked."""
    if not len(comparisons):
        return RankingError("There are no votes to rank.")
    if not comparisons.answered.any():
        return RankingError(f"There are no votes to rank: all {len(comparisons):,} are unanswered.")
    if comparisons.both_orders:
        verdicts = join_orders(comparisons, orient(comparisons))
        if not len(verdicts.row):
            return RankingError("No judge answered a pair in both orders. Rank these as single-order votes.")
        if not verdicts.confident.any():
            return RankingError(
                "Every verdict changed with the order of the videos, so none says which is better."
            )
    return RankingError(
        f"`{method}` needs an annotator who has finished a task, with votes that link all its models. "
        "`pooled` can rank these votes."
    )


def fit_notes(
    comparisons: Comparisons, evidence: Evidence, groups: Sequence[Group], unranked: Sequence[str]
) -> list[str]:
    notes = []
    if len(groups) > 1:
        named = [f"group {number} ({listed(group.models)})" for number, group in enumerate(groups, 1)]
        notes.append(
            f"No vote links {listed(named)}. Each is ranked apart, and their scores cannot be compared."
        )
    if unranked:
        notes.append(f"Not ranked, since no usable vote links them to another model: {listed(unranked, 20)}.")
    if unanswered := int((~comparisons.answered).sum()):
        notes.append(f"Left out {counted(unanswered, 'unanswered comparison')}.")
    if lone := evidence.tally.lone_verdicts:
        notes.append(f"Left out {counted(lone, 'verdict')} with no answer in the other order.")
    notes += repeat_notes(comparisons)
    if evidence.method is Method.CONSENSUS:
        if unfinished := int((np.bincount(evidence.tally.cell, minlength=evidence.tally.n_cells) == 0).sum()):
            notes.append(
                f"Left out {unfinished:,} of the annotators' {evidence.tally.n_cells:,} tasks as unfinished."
            )
    elif evidence.method in (Method.RAVEN, *ABLATIONS) and (
        split := int((~cell_graphs(evidence.tally)[1]).sum())
    ):
        notes.append(
            f"In {counted(split, 'task')} the votes do not link all models, so `{evidence.method}` "
            "takes the separate parts to be equally good there. `pooled` does not."
        )
    return notes


def repeat_notes(*parts: Comparisons) -> list[str]:
    repeats = 0
    for part in parts:
        if not part.both_orders and part.names_tasks and any(part.raters):
            answered, (unit, _) = part.answered, number_units(part, orient(part))
            repeats += int(answered.sum()) - len(group_rows(unit[answered], part.rater[answered])[1])
    advice = "If they are a judge's two orders, say so with --both-orders."
    found = f"Counted {counted(repeats, 'vote')} on a pair that the same rater had already voted on."
    return [f"{found} {advice}"] if repeats else []
