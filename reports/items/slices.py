"""Leaderboards side by side, for each task type and each tag (RAVEN-Eval, tables 1 and 7)."""

from collections.abc import Iterator, Sequence

from ranking.intervals import Scope
from ranking.phrases import counted
from reports import sources
from reports.cells import ELO, MODEL, RANK, estimate, grouped, model_labels, series
from reports.charts import Intervals
from reports.data import NothingToShow, ProjectData
from reports.document import Block, Cell, Column, Document, Figure, Kind, Table
from reports.options import Options
from reports.selection import Selection
from reports.slicing import Slice, tag_slices, type_slices

BOARDS_IN_A_TABLE = 4
Boards = Sequence[tuple[Slice, Selection]]


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    return (chosen.options for chosen in sources.each_source(data, options))


def build(data: ProjectData, options: Options) -> Document:
    whole = sources.either(data, options)
    types = list(whole.boards(type_slices(data.tasks, whole.board.tasks)))
    tags = list(whole.boards(tag_slices(data.tasks, whole.board.tasks)))
    if not types and not tags:
        raise NothingToShow(
            "These tasks are all of one type, and no tag divides them. "
            "In a prompts file, any further column becomes a tag."
        )
    blocks: list[Block] = []
    basic = [board for board in types if board[0].type != "i2v"]
    if basic:
        blocks += [_table("types", "By task type", whole, basic, votes=True), _plot(whole, basic)]
    others = [(Slice("Overall"), whole), *(board for board in types if board[0].type == "i2v"), *tags]
    for start in range(0, len(others), BOARDS_IN_A_TABLE):
        boards = others[start : start + BOARDS_IN_A_TABLE]
        title = ", ".join(part.label for part, _ in boards)
        blocks.append(_table(f"tags-{start // BOARDS_IN_A_TABLE + 1}", title, whole, boards, votes=False))
    notes = [*whole.notes, *whole.board.notes]
    return Document("By type and tag", whole.options, whole.summary, (), blocks, notes, choices=whole.choices)


def _table(name: str, title: str, whole: Selection, boards: Boards, *, votes: bool) -> Table:
    each = [RANK, ELO, *[Column("votes", f"{whole.noun.capitalize()}s", Kind.COUNT)] * votes]
    columns = [MODEL, *(column for part, _ in boards for column in grouped(part.label, each))]
    rows = [
        [whole.model_cell(model), *(c for _, part in boards for c in _cells(part, model)[: len(each)])]
        for model in whole.board.models
    ]
    sizes = "; ".join(f"{part.label}: {counted(len(one.board.tasks), 'task')}" for part, one in boards)
    caption = f"{sizes}. Each is fitted apart, so scores compare only within a column."
    caption += " The 95% intervals treat whole tasks as the sample."
    if few := [part.label for part, one in boards if one.board.groups[0].intervals.scope is not Scope.TASKS]:
        caption += f" {', '.join(few)}: too few tasks for that, so they hold for these tasks only."
    if split := [part.label for part, one in boards if len(one.board.groups) > 1]:
        caption += f" In {', '.join(split)}, only the largest linked group of models is shown."
    return Table(name, title, columns, rows, caption)


def _cells(part: Selection, model: str) -> list[Cell]:
    if model not in part.board.groups[0].models:
        return [Cell(None)] * 3
    row = part.board[model]
    votes = Cell(row.votes, link=part.link("pairs", model=model))
    return [Cell(row.rank, link=part.link("leaderboard")), estimate(row, "elo"), votes]


def _plot(whole: Selection, boards: Boards) -> Figure:
    points = [
        series(part.label, [_cells(one, model)[1] for model in whole.board.models]) for part, one in boards
    ]
    chart = Intervals(model_labels(whole.board), points, f"Elo ({whole.board.method}), with 95% interval")
    return Figure("types", "Scores by task type", chart, "Each type is centred on the models that it has.")
