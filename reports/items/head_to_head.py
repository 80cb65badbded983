"""Is one model better than another, where, and how surely?"""

from collections.abc import Iterator

import numpy as np

from accounts.errors import UserError
from ranking.head_to_head import Gap, gap, win_rate
from reports import sources
from reports.cells import CHANCE, PROMPT, RECORD, SCOPE, TASK, TASKS, counts, estimate, scope, series
from reports.charts import Intervals
from reports.data import ProjectData, named
from reports.document import Block, Cell, Column, Document, Fact, Figure, Kind, Table, show
from reports.options import Options
from reports.selection import Selection
from reports.slicing import Slice

LEAD = Column("lead", "Lead in Elo [95% interval]", Kind.GAP, interval=True)


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    return (chosen.options for chosen in sources.each_source(data, options))


def build(data: ProjectData, options: Options) -> Document:
    chosen = sources.either(data, options)
    board = chosen.board
    other = options.against and named(options.against, board.models, "ranked model")
    model = options.model and named(options.model, board.models, "ranked model")
    model = model or next(name for name in board.models if name != other)
    if model == other:
        raise UserError("Choose two different models.")
    other = other or next(name for name in board.models if name != model)
    chosen, overall = chosen.but(model=model, against=other), gap(board, model, other)
    _, models, records = chosen.records
    record = records.matrix(len(models))[models.index(model), models.index(other)]
    facts = [
        Fact("lead", "Lead in Elo", estimate(overall, "elo"), Kind.GAP),
        Fact(CHANCE.key, CHANCE.label, Cell(overall and overall.probability), CHANCE.kind),
        Fact("win_rate", "Win rate", Cell(win_rate(record), link=chosen.link("pairs")), Kind.SHARE),
        *(Fact(column.key, column.label, Cell(n)) for column, n in zip(RECORD, counts(record), strict=True)),
    ]
    return Document(
        f"{model} against {other}",
        chosen.options,
        f"{_answer(model, other, overall)} {chosen.summary} {board.interval_note}",
        facts,
        [*_slices(chosen, model, other), _tasks(chosen, model, other)],
        [*chosen.notes, *board.notes],
        {"method": board.method.value, "model": model, "against": other},
        {**chosen.choices, "model": board.models, "against": board.models},
    )


def _answer(model: str, other: str, found: Gap | None) -> str:
    if found is None:
        return "No vote links these two models, so they cannot be compared."
    if found.ci_low > 0 or found.ci_high < 0:
        side = "better" if found.elo > 0 else "worse"
        return f"{model} is {side} than {other}, by {show(abs(found.elo), Kind.ELO)} Elo."
    return f"The data cannot yet tell {model} from {other}: the interval of the lead holds 0."


def _slices(chosen: Selection, model: str, other: str) -> list[Block]:
    rows = [
        (
            Cell(part.label, link=one.link("head-to-head")),
            estimate(found, "elo"),
            found.probability,
            len(one.board.tasks),
            scope(one.board, model),
        )
        for part, one in [(Slice("All"), chosen), *chosen.slices]
        if (found := gap(one.board, model, other))
    ]
    if len(rows) < 2:
        return []
    caption = "Among many slices, about one in twenty will show a lead by chance."
    leads = series("Lead", [row[1] for row in rows])
    chart = Intervals(
        [row[0].value for row in rows],
        [leads],
        f"Lead in Elo ({chosen.board.method}), with 95% interval",
        mark=0,
    )
    return [
        Figure("slices", "Where it leads", chart, f"To the right of 0, {model} is ahead."),
        Table(
            "slices", "By type and tag", [Column("slice", "Slice"), LEAD, CHANCE, TASKS, SCOPE], rows, caption
        ),
    ]


def _tasks(chosen: Selection, model: str, other: str) -> Table:
    board, (tasks, models, records) = chosen.board, chosen.records
    first, second = models.index(model), models.index(other)
    met = (records.low == min(first, second)) & (records.high == max(first, second))
    record = np.zeros((len(tasks), 3))
    record[records.task[met]] = records.counts[met][:, [0, 1, 2] if first < second else [1, 0, 2]]
    scores = board.task_scores()
    leads = scores[:, board.models.index(model)] - scores[:, board.models.index(other)]
    rows = [
        [
            Cell(tasks[i], link=chosen.link("pair", task=tasks[i])),
            chosen.data.excerpt(tasks[i]),
            leads[i],
            *counts(record[i]),
        ]
        for i in np.argsort(-leads, kind="stable")
        if tasks[i] and np.isfinite(leads[i]) and board[model].group == board[other].group
    ]
    columns = [TASK, PROMPT, Column("lead", "Lead in Elo", Kind.GAP), *RECORD]
    return Table("tasks", "By task, largest lead first", columns, rows, hint="A task leads to the two clips.")
