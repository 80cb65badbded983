"""The model leaderboard of one source and slice, with its three figures."""

from collections.abc import Iterator

import numpy as np

from ranking.elo import ELO_CENTRE
from ranking.head_to_head import win_rate
from ranking.methods import Bootstrap
from reports import sources
from reports.cells import ELO, MODEL, RANK, TASK, TASKS, estimate, model_labels, rank_range, series
from reports.charts import HeatMap, Intervals
from reports.data import ProjectData
from reports.document import Block, Cell, Column, Document, Fact, Figure, Kind, Table
from reports.options import Options
from reports.selection import Selection
from reports.slicing import describe_slice, type_slices


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    for chosen in sources.each_source(data, options):
        yield chosen.options
        if len(chosen.aspects) < 2:
            yield from (chosen.within(part).options for part in type_slices(data.tasks, chosen.records[0]))


def build(data: ProjectData, options: Options) -> Document:
    chosen = sources.either(data, options)
    board, part = chosen.board, describe_slice(chosen.options)
    elos = series("Elo", [estimate(row, "elo") for row in board.standings])
    plot = Intervals(model_labels(board), [elos], f"Elo ({board.method}), with 95% interval")
    left_out = "Skipped" if chosen.study else "Failed"
    return Document(
        f"Leaderboard: {part}" if part else "Leaderboard",
        chosen.options,
        chosen.summary,
        [
            Fact("models", "Models", Cell(len(board.standings))),
            Fact("tasks", "Tasks", Cell(sum(map(bool, board.tasks)))),
            Fact("votes", f"{chosen.noun.capitalize()}s", Cell(board.votes, link=chosen.link("pairs"))),
            Fact("unanswered", left_out, Cell(board.unanswered)),
        ],
        [
            _table(chosen),
            Figure("intervals", "Scores and intervals", plot, board.interval_note),
            *_win_rates(chosen),
            *_task_map(chosen),
        ],
        [*chosen.notes, *_score_notes(chosen), *board.notes],
        board.document(),
        {**chosen.choices, "bootstrap": [] if chosen.is_fitted_thinly else list(Bootstrap)},
    )


def _score_notes(chosen: Selection) -> list[str]:
    if any(judge.rates for judge in chosen.judges):
        overall = " The overall rating is the mean of the aspects of quality." * (not chosen.options.aspect)
        return [
            f"On each task the higher rating wins, but close ones tie if both are good or both bad.{overall}"
        ]
    return [
        "This judge scores single clips. On each task, the model with the higher score wins."
    ] * chosen.gives_scores


def _table(chosen: Selection) -> Table:
    board, rows = chosen.board, chosen.board.standings
    votes = Column("votes", f"{chosen.noun.capitalize()}s", Kind.COUNT)
    parts: dict[Column, list[object]] = {
        Column("group", "Group", Kind.RANK): [row.group if len(board.groups) > 1 else None for row in rows],
        RANK: [row.rank for row in rows],
        MODEL: [chosen.model_cell(row.model) for row in rows],
        ELO: [estimate(row, "elo") for row in rows],
        Column("rank_range", "Rank range"): [rank_range(row) for row in rows],
        votes: [Cell(row.votes, link=chosen.link("pairs", model=row.model)) for row in rows],
        TASKS: [row.tasks or None for row in rows],
    }
    caption = f"{board.interval_note} The rank range holds the model's true rank with 95% confidence."
    if board.paper_method not in (None, board.method):
        parts[Column("paper_elo", f"Paper's score ({board.paper_method})", Kind.ELO)] = [
            r.paper_elo for r in rows
        ]
    if rows[0].task_mean is not None:
        parts[Column("task_mean", "Task mean", Kind.ELO)] = [row.task_mean for row in rows]
        parts[Column("task_sd", "Task SD", Kind.ELO)] = [row.task_sd for row in rows]
        caption += " The paper's score for judges is the task mean less the task SD."
    if chosen.gives_scores and len(chosen.judges) == 1:
        means = chosen.ordering().by_model
        parts[Column("mean_score", "Mean score, 0–1", Kind.RATIO)] = [means[row.model] for row in rows]
    return Table("models", "Models", list(parts), list(zip(*parts.values(), strict=True)), caption)


def _win_rates(chosen: Selection) -> list[Block]:
    (_, models, records), names = chosen.records, chosen.board.models
    order = [models.index(name) for name in names]
    rates = win_rate(records.matrix(len(models))[np.ix_(order, order)])
    caption = f"How often the row's model beat the column's, over all {chosen.noun}s. A tie is half a win."
    columns = [MODEL, *(Column(f"against {name}", name, Kind.SHARE) for name in names)]
    rows = [[name, *row] for name, row in zip(names, rates.tolist(), strict=True)]
    chart = HeatMap(names, names, (100 * rates).tolist(), "Win rate, %", (0, 100))
    return [
        Figure("win-rates", "Win rates", chart, f"{caption} A blank pair never met."),
        Table("win-rates", "The win rates as a table:", columns, rows, caption, download_only=True),
    ]


def _task_map(chosen: Selection) -> list[Block]:
    board, known = chosen.board, chosen.data.tasks
    if len(board.tasks) < 2:
        return []
    kinds = [known[task].type if task in known else "" for task in board.tasks]
    order = sorted(range(len(kinds)), key=kinds.__getitem__, reverse=True)
    scores, tasks = board.task_scores()[order], [board.tasks[index] for index in order]
    reach = 100 * np.ceil(np.nanquantile(np.abs(scores - ELO_CENTRE), 0.98) / 100 + 1e-9)
    types = ", then ".join(
        f"{kinds.count(k)} {k.upper()}" for k in sorted(set(filter(None, kinds)), reverse=True)
    )
    limits = ELO_CENTRE - reach, ELO_CENTRE + reach
    chart = HeatMap(
        model_labels(board),
        tasks,
        scores.T.tolist(),
        f"Elo ({board.method})",
        limits,
        f"Tasks: {types or len(tasks)}",
    )
    columns = [TASK, *(Column(f"elo of {name}", name, Kind.ELO) for name in board.models)]
    rows = [[task, *row] for task, row in zip(tasks, scores.tolist(), strict=True)]
    caption = "Each model's score on each task, by the same method."
    return [
        Figure("tasks", "Models × tasks", chart, caption),
        Table("tasks", "The scores by task as a table:", columns, rows, download_only=True),
    ]
