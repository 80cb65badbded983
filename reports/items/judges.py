"""The judge leaderboard, and agreement against cost (RAVEN-Eval, table 4)."""

from collections.abc import Iterator

from ranking.judges import JudgeBoard
from ranking.phrases import counted
from reports import sources
from reports.caveats import judge_notes
from reports.cells import JUDGE, KRCC, MODELS, RANK, SRCC, TASKS, estimate, series
from reports.charts import Intervals, Scatter, Series
from reports.data import ProjectData
from reports.document import Block, Cell, Column, Document, Fact, Figure, Kind, Link, Table
from reports.judge_boards import judge_label, price, rank_judges
from reports.options import Options
from reports.selection import Selection

ACCURACY = Column("accuracy", "Pair accuracy", Kind.SHARE, interval=True)
CONFIDENT = Column("confident", "Confident", Kind.SHARE, interval=True)
PRICE = Column("cost_per_thousand", "Cost of 1,000 pairs", Kind.DOLLARS)
CEILINGS = {
    "each": "each annotator against the rest",
    "halves": "random halves of the annotators against each other",
}


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    return (human.options.but(judge=options.judge) for human in sources.each_study(data, options))


def build(data: ProjectData, options: Options) -> Document:
    human, judges = sources.people(data, options), data.named_judges(options.judge)
    board = rank_judges(human, judges)
    prices = {judge.name: price(data, judge) for judge in judges}
    order = "pair accuracy" if board.ordered_by == "accuracy" else "SRCC + KRCC"
    summary = (
        f"{counted(len(judges), 'judge')} against {counted(int(human.votes.answered.sum()), 'vote')} of "
        f"{human.description}, on the tasks and models that they share. "
        f"Method: {board.method}. Ordered by {order}."
    )
    facts = []
    if ceiling := board.ceiling:
        summary += f" The human ceiling holds {CEILINGS[ceiling.scheme]}."
        facts = [
            Fact("ceiling_srcc", "Human ceiling: SRCC", Cell(ceiling.srcc), Kind.RATIO),
            Fact("ceiling_krcc", "KRCC", Cell(ceiling.krcc), Kind.RATIO),
            Fact("ceiling_accuracy", "Pair accuracy", Cell(ceiling.accuracy), Kind.SHARE),
        ]
    document = board.document()
    for row in document["judges"]:
        row |= {PRICE.key: prices[row["judge"]], "baseline": data.judges[row["judge"]].is_baseline}
    return Document(
        "Judge leaderboard",
        human.options.but(judge=options.judge),
        summary,
        facts,
        [*_tables(human, board, prices), *_figures(data, board, prices)],
        [*human.notes, *judge_notes(data, judges), *board.notes],
        document,
        human.choices,
    )


def _tables(human: Selection, board: JudgeBoard, prices: dict[str, float | None]) -> list[Table]:
    agreement, conduct = [], []
    for rank, row in enumerate(board.judges, 1):
        label, own = (
            judge_label(human.data.judges[row.judge]),
            human.options.but(study="", judge=(row.judge,)),
        )
        measures = (row.srcc, row.krcc, row.accuracy, row.confident)
        name = Cell(label, link=human.link("disagreement", judge=(row.judge,)))
        agreement.append([rank, name, *map(estimate, measures), prices[row.judge]])
        name, verdicts = (
            Cell(label, link=Link("leaderboard", own)),
            Cell(row.verdicts, link=Link("pairs", own)),
        )
        shares = estimate(row.first_share), estimate(row.decisive_accuracy)
        conduct.append([name, *shares, verdicts, row.unanswered, row.tasks, row.models])
    columns = [
        JUDGE,
        Column("first_share", "Prefers the first video", Kind.SHARE, interval=True),
        Column("decisive_accuracy", "Accuracy without ties", Kind.SHARE, interval=True),
        Column("verdicts", "Answers", Kind.COUNT),
        Column("unanswered", "Failed", Kind.COUNT),
    ]
    return [
        Table(
            "judges",
            "Agreement with people",
            [RANK, JUDGE, SRCC, KRCC, ACCURACY, CONFIDENT, PRICE],
            agreement,
            "Brackets are 95% intervals. A pair is confident when both orders give the same answer. "
            "A failed call counts as wrong for accuracy. The cost is what "
            "the calls so far cost, in both orders.",
        ),
        Table(
            "conduct",
            "Position bias and failures",
            [*columns, TASKS, MODELS],
            conduct,
            "A judge with no position bias prefers the first video in half of its decisive answers. "
            "Tasks and models are those that it shares with people.",
        ),
    ]


def _figures(data: ProjectData, board: JudgeBoard, prices: dict[str, float | None]) -> Iterator[Block]:
    field, axis = (
        ("accuracy", "Pair accuracy") if board.ordered_by == "accuracy" else ("srcc", "SRCC with people")
    )
    cells = {row.judge: estimate(getattr(row, field)) for row in board.judges if getattr(row, field)}
    ceiling = getattr(board.ceiling, field, None)
    if cells:
        labels, points = (
            [judge_label(data.judges[name]) for name in cells],
            series(axis, list(cells.values())),
        )
        chart = Intervals(labels, [points], f"{axis} ({board.method}), with 95% interval", ceiling)
        yield Figure("agreement", axis, chart, "" if ceiling is None else "The line is the human ceiling.")
    if priced := {name: cost for name in cells if (cost := prices[name]) is not None}:
        costs = list(priced.values())
        yield Figure(
            "cost",
            "Agreement against cost",
            Scatter(
                [judge_label(data.judges[name]) for name in priced],
                Series("Dollars per 1,000 pairs", costs),
                series(f"{axis} ({board.method})", [cells[name] for name in priced]),
                log_x=max(costs) > 10 * min(costs) > 0,
                mark=None if ceiling is None else ("human ceiling", ceiling),
            ),
            "Lines are 95% intervals. Judges whose cost is unknown are left out.",
        )
