"""People against judges: rank against rank, task by task, and the pairs that divide them."""

from collections.abc import Iterator
from statistics import median

from ranking.comparisons import Comparisons
from ranking.correlation import ranks
from ranking.disagreement import disputes, task_agreement
from ranking.elo import elo
from ranking.phrases import counted
from ranking.reference import Match
from reports import sources
from reports.cells import MODEL, MODELS, PAIRS_CAPTION, PROMPT, RANK, RECORD, TASK, counts, estimate, grouped
from reports.charts import Curves, Line, Panel, Scatter, Series
from reports.data import NothingToShow, ProjectData
from reports.document import Block, Cell, Column, Document, Fact, Figure, Kind, Table
from reports.items.failure_cases import failure_table
from reports.judge_boards import reference_of
from reports.options import Options
from reports.selection import Selection

MOST_DISPUTES = 30


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    jury = tuple(judge.name for judge in data.jury(options.judge, alike=True))
    return (human.options.but(judge=jury) for human in sources.each_study(data, options))


def build(data: ProjectData, options: Options) -> Document:
    human = sources.people(data, options)
    jury = sources.beside(human, data.jury(options.judge))
    verdicts = jury.votes_on(human.votes.tasks if human.votes.names_tasks else None)
    if not len(verdicts) or not (match := reference_of(human).match(verdicts)):
        raise NothingToShow(
            f"People and {jury.source} have not ranked two of the same models on the same tasks."
        )
    rho, tau = match.correlations()
    methods = dict.fromkeys(side.evidence.method.value for side in (match.human, match.judge))
    summary = (
        f"People, from {human.description}, against {jury.source}, on the "
        f"{counted(len(match.models), 'model')} "
        f"and {counted(len(match.tasks), 'task')} that they share. Method: {' and '.join(methods)}."
    )
    if jury.gives_scores:
        summary += " On each task, the higher score wins."
    return Document(
        "Judges against people",
        human.options.but(judge=jury.options.judge),
        summary + " The correlations are the paper's stabilised form." * match.stabilised,
        [
            Fact("srcc", "SRCC", estimate(rho), Kind.RATIO),
            Fact("krcc", "KRCC", estimate(tau), Kind.RATIO),
            Fact("skipped", "Skipped by people", Cell((~human.votes.answered).sum())),
            Fact("failed", "Failed calls", Cell((~verdicts.answered).sum())),
        ],
        [
            *_ranks(human, jury, match),
            _disputes(human, verdicts),
            *_tasks(human, verdicts),
            failure_table(jury),
        ],
        list(dict.fromkeys([*human.notes, *jury.notes])),
        choices=human.choices,
    )


def _ranks(human: Selection, jury: Selection, match: Match) -> list[Block]:
    scores = match.human.fit.scores, match.judge.fit.scores
    ours, theirs = map(ranks, scores)
    rows = [
        [
            human.model_cell(name),
            ours[i],
            elo(scores[0][i]),
            Cell(theirs[i], link=jury.link("model", model=name)),
            elo(scores[1][i]),
        ]
        for i, name in sorted(enumerate(match.models), key=lambda entry: ours[entry[0]])
    ]
    each = [RANK, Column("elo", "Elo", Kind.ELO)]
    axes = (
        Series(f"Rank by people ({match.human.evidence.method})", ours.tolist()),
        Series(f"Rank by judges ({match.judge.evidence.method})", theirs.tolist()),
    )
    caption = "Judges favour the models above the diagonal."
    return [
        Figure("ranks", "Rank against rank", Scatter(match.models, *axes, ranks=True), caption),
        Table("ranks", "The two rankings", [MODEL, *grouped("People", each), *grouped("Judges", each)], rows),
    ]


def _disputes(human: Selection, verdicts: Comparisons) -> Table:
    rows = []
    for found in disputes(human.votes, verdicts, MOST_DISPUTES):
        link = human.link("pair", task=found.task, model=found.model, against=found.other)
        names = (Cell(name, link=link) for name in (found.task, found.model, found.other))
        rows.append([*names, *counts(found.people), *counts(found.judges)])
    columns = [
        TASK,
        MODEL,
        Column("against", "Against"),
        *grouped("People", RECORD),
        *grouped("Judges", RECORD),
    ]
    return Table("pairs", "The pairs on which they disagree most", columns, rows, *PAIRS_CAPTION)


def _tasks(human: Selection, verdicts: Comparisons) -> list[Block]:
    if not (found := task_agreement(human.votes, verdicts)):
        return []
    values = [one.srcc for one in found]
    line = Line("SRCC", range(1, len(values) + 1), values)
    chart = Curves(
        [Panel([line], "Tasks, from the lowest SRCC", "SRCC on the task", ("median", median(values)))]
    )
    rows = [[human.task_cell(one.task), human.data.excerpt(one.task), one.srcc, one.models] for one in found]
    caption = "Each task is fitted alone, for people and for judges."
    columns = [TASK, PROMPT, Column("srcc", "SRCC", Kind.RATIO), MODELS]
    return [
        Figure("tasks", "SRCC task by task", chart, caption),
        Table("tasks", "Tasks, lowest first", columns, rows),
    ]
