"""The judge leaderboard of each task type, side by side (RAVEN-Eval, table 4)."""

from reports import sources
from reports.caveats import judge_notes
from reports.cells import JUDGE, KRCC, RANK, SRCC, estimate, grouped, series
from reports.charts import Intervals
from reports.data import NothingToShow, ProjectData
from reports.document import Cell, Column, Document, Figure, Kind, Table
from reports.items.judges import in_report
from reports.judge_boards import judge_label, rank_judges
from reports.options import Options
from reports.slicing import type_slices

__all__ = ["build", "in_report"]
EACH = [
    RANK,
    *(Column(c.key, c.label, c.kind) for c in (SRCC, KRCC)),
    Column("confident", "Conf.", Kind.SHARE),
]


def build(data: ProjectData, options: Options) -> Document:
    human, judges = sources.people(data, options), data.named_judges(options.judge)
    answered = human.votes.select(human.votes.answered).tasks
    parts = {p.label: human.within(p) for p in type_slices(data.tasks, answered) if p.type != "i2v"}
    if not parts:
        raise NothingToShow("The study's tasks are all of one type, so the judge leaderboard says it all.")
    boards = {label: rank_judges(one, judges) for label, one in parts.items()}
    first = next(iter(boards.values()))
    names, rows = [row.judge for row in first.judges], []
    labels = [judge_label(data.judges[name]) for name in names]
    for name, label in zip(names, labels, strict=True):
        rows.append([Cell(label)])
        for kind, board in boards.items():
            row = board[name]
            rank = Cell(board.judges.index(row) + 1, link=parts[kind].link("judges", judge=options.judge))
            rows[-1] += [rank, *(Cell(m and m.value) for m in (row.srcc, row.krcc, row.confident))]
    columns = [JUDGE, *(column for kind in boards for column in grouped(kind, EACH))]
    points = [series(kind, [estimate(board[name].srcc) for name in names]) for kind, board in boards.items()]
    chart = Intervals(labels, points, f"SRCC with people ({first.method}), with 95% interval")
    hint = "A rank leads to that type's own judge leaderboard, which has every interval."
    notes = [f"{kind}: {note}" for kind, board in boards.items() for note in board.notes]
    return Document(
        "Judges by task type",
        human.options.but(judge=options.judge),
        f"Against {human.description}. Method: {first.method}.",
        blocks=[
            Table("judges", "Agreement with people", columns, rows, hint=hint),
            Figure("srcc", "SRCC by type", chart),
        ],
        notes=[*human.notes, *judge_notes(data, judges), *notes],
        choices=human.choices,
    )
