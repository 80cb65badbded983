"""Comparisons in, a leaderboard out."""

from dataclasses import replace

import numpy as np

from ranking.aspects import aspect_rows
from ranking.comparisons import Comparisons, Ints, Mask
from ranking.correlation import SAME_SCORE
from ranking.diagnosis import Counts, check_orders, count_votes, explain_unranked, fit_notes
from ranking.elo import ELO_PER_UNIT, elo
from ranking.estimators import Evidence, Fit, gather
from ranking.graph import cell_graphs, linked_groups
from ranking.intervals import default_intervals, pair_intervals, scope_note
from ranking.methods import Bootstrap, Method, choose, resolve
from ranking.standings import Group, Leaderboard, Standing
from ranking.task_means import TaskMeanFit
from ranking.uncertainty import LEVEL, rank_ranges


def leaderboard(
    comparisons: Comparisons,
    method: str = Method.POOLED,
    *,
    aspect: str | None = None,
    bootstrap: str = Bootstrap.TASKS,
    judges: bool = False,
    finished: Mask | None = None,
) -> Leaderboard:
    """Rank the models, each group of linked ones apart.

    `judges` says that single-order answers came from judges, which decides the paper's score. `finished`
    marks the rows whose annotator has finished the task, for `consensus`.
    """
    rows, notes = aspect_rows(comparisons, aspect)
    if not rows.all():
        comparisons, finished = comparisons.select(rows), None if finished is None else finished[rows]
    check_orders(comparisons)
    names_tasks, judges = comparisons.names_tasks, judges or comparisons.both_orders
    chosen, paper = (resolve(name, names_tasks=names_tasks, judges=judges) for name in (method, Method.PAPER))
    by_pairs = choose(Bootstrap, bootstrap) is Bootstrap.PAIRS

    evidence = gather(comparisons, chosen, finished)
    fits = evidence.fit_groups()
    if not fits:
        raise explain_unranked(comparisons, chosen)
    beside = fits if chosen is paper else _paper_fits(comparisons, evidence, paper, finished, fits)
    counts = count_votes(comparisons)
    groups: list[Group] = []
    standings: list[Standing] = []
    for index, (models, fit) in enumerate(fits):
        intervals = pair_intervals(evidence.among(models)) if by_pairs else default_intervals(fit)
        groups.append(Group(tuple(comparisons.models[model] for model in models), fit, intervals))
        standings += _standings(
            index + 1, groups[-1], beside[index][1] if beside else None, counts.of(models)
        )

    unranked = tuple(sorted(set(comparisons.models) - {standing.model for standing in standings}))
    notes += fit_notes(comparisons, evidence, groups, unranked)
    if names_tasks and not beside:
        why = (
            "this design finishes no task"
            if comparisons.thin
            else "too few votes link the models within each task"
        )
        notes.append(f"The paper's score (`{paper}`) is not shown: {why}.")
    scopes = dict.fromkeys(group.intervals.scope for group in groups)
    explained = [scope_note(scope, names_tasks=names_tasks) for scope in scopes]
    if len(scopes) > 1:
        explained[1] = f"In a group with fewer tasks, {explained[1]}"
    answered = int(comparisons.answered.sum())
    return Leaderboard(
        method=chosen,
        aspect=comparisons.aspects[0] or None if len(comparisons.aspects) == 1 else None,
        standings=tuple(standings),
        groups=tuple(groups),
        unranked=unranked,
        paper_method=paper if beside else None,
        tasks=comparisons.tasks,
        votes=answered,
        unanswered=len(comparisons) - answered,
        interval_note=" ".join(explained),
        notes=tuple(notes),
    )


def _paper_fits(
    comparisons: Comparisons,
    evidence: Evidence,
    paper: Method,
    finished: Mask | None,
    fits: list[tuple[Ints, Fit]],
) -> list[tuple[Ints, Fit]]:
    """The paper's score for the same groups, or nothing where it would not mean anything."""
    if not comparisons.names_tasks or comparisons.thin:
        return []
    same_tally = evidence.method in (Method.POOLED, Method.FLAT)
    by_task = replace(evidence, method=Method.RAVEN) if same_tally else gather(comparisons, Method.RAVEN)
    if not all(cell_graphs(by_task.tally.among(models))[1].all() for models, _ in fits):
        return []
    own = by_task if paper is Method.RAVEN else gather(comparisons, paper, finished)
    if [models.tolist() for models in linked_groups(own.tally)] != [models.tolist() for models, _ in fits]:
        return []
    return own.fit_groups()


def _standings(number: int, group: Group, paper: Fit | None, counts: Counts) -> list[Standing]:
    scores, intervals = group.fit.scores, group.intervals
    ranks = 1 + (scores > scores[:, None] + SAME_SCORE).sum(axis=1)
    order = np.argsort(ranks, kind="stable")
    best, worst = rank_ranges(intervals.above)
    close = (np.abs(intervals.above - 0.5) < LEVEL / 2) & ~np.eye(len(scores), dtype=bool)
    penalised = (fit for fit in (group.fit, paper) if isinstance(fit, TaskMeanFit) and fit.averaging.penalty)
    parts = next(((fit.means, fit.sds) for fit in penalised), None)
    paper_scores = None if paper is None else paper.scores
    return [
        Standing(
            model=group.models[i],
            group=number,
            rank=int(ranks[i]),
            rank_low=int(min(best[i], ranks[i])),
            rank_high=int(max(worst[i], ranks[i])),
            elo=elo(scores[i]),
            ci_low=elo(intervals.low[i]),
            ci_high=elo(intervals.high[i]),
            votes=int(counts.votes[i]),
            unanswered=int(counts.unanswered[i]),
            tasks=int(counts.tasks[i]),
            not_separated_from=tuple(group.models[j] for j in order[close[i, order]].tolist()),
            paper_elo=None if paper_scores is None else elo(paper_scores[i]),
            task_mean=None if parts is None else elo(parts[0][i]),
            task_sd=None if parts is None else ELO_PER_UNIT * float(parts[1][i]),
        )
        for i in order
    ]
