"""The tasks and pairs on which two sets of votes differ most, or on which a task differs from the rest."""

from dataclasses import dataclass

import numpy as np

from ranking.accuracy import side_by_side
from ranking.comparisons import Comparisons, Floats, Outcome
from ranking.correlation import ranks, srcc
from ranking.davidson import fit_tasks
from ranking.keys import count_by
from ranking.pairs import number_units, orient
from ranking.standings import Leaderboard

MIN_COVERAGE = 0.9  # A failure case has at least this share of the leaderboard's models.
FAILURE_CASES = 3


@dataclass(frozen=True)
class TaskAgreement:
    task: str
    srcc: float
    models: int


@dataclass(frozen=True)
class FailureCase(TaskAgreement):
    risen: str  # The model that stands furthest above its usual place on this task.
    fallen: str


@dataclass(frozen=True)
class Dispute:
    task: str
    model: str  # The one that people did not prefer less.
    other: str
    people: Floats  # Wins, losses and ties of `model`.
    judges: Floats


def _own_scores(votes: Comparisons, tasks: list[str], models: list[str]) -> Floats:
    """Each task fitted alone, so that no task borrows the overall order. NaN where there is no vote."""
    votes, table = votes.only(tasks=tasks), np.full((len(tasks), len(models)), np.nan)
    row, known = {task: index for index, task in enumerate(tasks)}, set(models)
    columns = [index for index, model in enumerate(votes.models) if model in known]
    places = np.ix_([row[task] for task in votes.tasks], [models.index(votes.models[i]) for i in columns])
    table[places] = fit_tasks(votes).scores[:, columns]
    return table


def task_agreement(human: Comparisons, judges: Comparisons) -> list[TaskAgreement]:
    """The SRCC between the two rankings of each shared task that has one, lowest first."""
    tasks = sorted(set(filter(None, human.tasks)) & set(judges.tasks))
    models = sorted(set(human.models) & set(judges.models))
    if not tasks or len(models) < 2:
        return []
    ours, theirs = _own_scores(human, tasks, models), _own_scores(judges, tasks, models)
    rho, counts = srcc(ours, theirs), np.isfinite(ours + theirs).sum(axis=1)
    order = np.argsort(rho, kind="stable")[: np.isfinite(rho).sum()]
    return [TaskAgreement(tasks[i], float(rho[i]), int(counts[i])) for i in order]


def failure_cases(votes: Comparisons, board: Leaderboard) -> list[FailureCase]:
    """The tasks whose own ranking is least like that of the board's largest group (RAVEN-Eval, A.6)."""
    models, tasks = list(board.groups[0].models), list(filter(None, votes.tasks))
    if not tasks:
        return []
    own = _own_scores(votes, tasks, models)
    usual = np.where(np.isnan(own), np.nan, board.groups[0].fit.scores)
    rho, counts, rise = srcc(own, usual), np.isfinite(own).sum(axis=1), ranks(usual) - ranks(own)
    eligible = np.flatnonzero((counts >= MIN_COVERAGE * len(models) - 1e-9) & np.isfinite(rho))
    return [
        FailureCase(
            tasks[i],
            float(rho[i]),
            int(counts[i]),
            models[np.nanargmax(rise[i])],
            models[np.nanargmin(rise[i])],
        )
        for i in eligible[np.argsort(rho[eligible], kind="stable")[:FAILURE_CASES]]
    ]


def disputes(human: Comparisons, judges: Comparisons, most: int) -> list[Dispute]:
    """The pairs whose net preference differs most. A side with few answers is drawn towards no preference."""
    both = side_by_side(human, judges)
    oriented = orient(both)
    unit, row = number_units(both, oriented)
    is_judge = np.arange(len(both)) >= len(human)
    counts = count_by(2 * unit + is_judge, oriented.three_way, 2 * len(row), len(Outcome))[:, :3].reshape(
        -1, 2, 3
    )
    answers, lead = counts.sum(axis=2), counts[..., 0] - counts[..., 1]
    differs = answers.all(axis=1) & (np.sign(lead[:, 0]) != np.sign(lead[:, 1]))
    distance = np.abs(np.diff(lead / (answers + 2), axis=1)[:, 0]) * differs
    found = []
    for index in np.argsort(-distance, kind="stable")[: min(most, differs.sum())]:
        pair, record = [oriented.low[row[index]], oriented.high[row[index]]], counts[index]
        if lead[index, 0] < 0:
            pair, record = pair[::-1], record[:, [1, 0, 2]]
        task = both.tasks[both.task[row[index]]] if human.names_tasks and judges.names_tasks else ""
        found.append(Dispute(task, both.models[pair[0]], both.models[pair[1]], *record))
    return found
