"""One model: its place on each slice, its record against each other model, and its tasks."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from ranking.errors import RankingError
from ranking.head_to_head import win_rate
from reports import sources
from reports.cells import (
    CHANCE,
    ELO,
    MODELS,
    PROMPT,
    RANK,
    RECORD,
    SCOPE,
    TASK,
    TASKS,
    counts,
    estimate,
    rank_range,
    scope,
)
from reports.data import ProjectData, named
from reports.document import Cell, Column, Document, Fact, Kind, Table
from reports.options import Options
from reports.selection import Selection


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    for chosen in islice(sources.each_source(data, options), 1):
        with suppress(RankingError):
            yield from (chosen.options.but(model=model) for model in chosen.board.models)


def build(data: ProjectData, options: Options) -> Document:
    chosen = sources.either(data, options)
    board = chosen.board
    model = named(options.model, board.models, "ranked model") if options.model else board.models[0]
    chosen, row = chosen.but(model=model), board[model]
    facts = [
        Fact("rank", "Rank", Cell(row.rank, link=chosen.link("leaderboard")), Kind.RANK),
        Fact("rank_range", "Rank range", Cell(rank_range(row)), Kind.TEXT),
        Fact("elo", "Elo", estimate(row, "elo"), Kind.ELO),
        Fact("votes", f"{chosen.noun.capitalize()}s", Cell(row.votes, link=chosen.link("pairs"))),
        Fact("unanswered", "Skipped" if chosen.study else "Failed", Cell(row.unanswered)),
    ]
    tables = [_slices(chosen, model), _opponents(chosen, model), _tasks(chosen, model)]
    return Document(
        model,
        chosen.options,
        f"{chosen.summary} {board.interval_note}",
        facts,
        tables,
        [*chosen.notes, *board.notes],
        {"method": board.method.value, "model": model},
        {**chosen.choices, "model": board.models},
    )


def _slices(chosen: Selection, model: str) -> Table:
    rows = []
    for part, one in chosen.slices:
        if model in one.board.models:
            row, label = one.board[model], Cell(part.label, link=one.link("leaderboard"))
            peers = len(one.board.groups[row.group - 1].models)
            rows.append(
                [
                    label,
                    row.rank,
                    rank_range(row),
                    peers,
                    estimate(row, "elo"),
                    row.tasks,
                    scope(one.board, model),
                ]
            )
    columns = [Column("slice", "Slice"), RANK, Column("rank_range", "Rank range"), MODELS, ELO, TASKS, SCOPE]
    return Table("slices", "By type and tag", columns, rows)


def _opponents(chosen: Selection, model: str) -> Table:
    board, (_, models, records) = chosen.board, chosen.records
    record = dict(zip(models, records.matrix(len(models))[models.index(model)], strict=True))
    rows = [
        [
            Cell(other, link=chosen.link("head-to-head", against=other)),
            board.probability_above(model, other),
            Cell(win_rate(record[other]), link=chosen.link("pairs", against=other)),
            *counts(record[other]),
        ]
        for other in board.models
        if other != model
    ]
    columns = [
        Column("against", "Against"),
        CHANCE,
        Column("win_rate", "Win rate", Kind.SHARE),
        *RECORD,
    ]
    caption = f"The chance comes from all {chosen.noun}s; the win rate only from those between the two."
    return Table("opponents", "Against each model", columns, rows, caption)


def _tasks(chosen: Selection, model: str) -> Table:
    board = chosen.board
    peers = [index for index, row in enumerate(board.standings) if row.group == board[model].group]
    scores = board.task_scores()
    own, scores = scores[:, board.models.index(model)], scores[:, peers]
    ranks, present = 1 + (scores > own[:, None] + 1e-4).sum(axis=1), np.isfinite(scores).sum(axis=1)
    rows = [
        [chosen.task_cell(task, model=model), chosen.data.excerpt(task), own[i], ranks[i], present[i]]
        for i in np.argsort(-own, kind="stable")
        if (task := board.tasks[i]) and np.isfinite(own[i])
    ]
    columns = [TASK, PROMPT, Column("elo", "Elo on the task", Kind.ELO), RANK, MODELS]
    return Table(
        "tasks", "Its tasks, best first", columns, rows, hint="A task leads to its pairs and their clips."
    )
