"""The tasks that rank the models least like the others of their type."""

from collections.abc import Iterator

from ranking.disagreement import FAILURE_CASES, MIN_COVERAGE, failure_cases
from reports import sources
from reports.cells import MODELS, PROMPT, TASK
from reports.data import NothingToShow, ProjectData
from reports.document import Cell, Column, Document, Kind, Table
from reports.options import Options
from reports.selection import Selection
from reports.slicing import Slice, type_slices


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    return (chosen.options for chosen in sources.each_source(data, options))


def build(data: ProjectData, options: Options) -> Document:
    chosen = sources.either(data, options)
    if not (table := failure_table(chosen)).rows:
        raise NothingToShow(f"No task has a ranking of its own with {MIN_COVERAGE:.0%} of the models.")
    return Document(
        "Failure cases", chosen.options, chosen.summary, (), [table], chosen.notes, choices=chosen.choices
    )


def failure_table(chosen: Selection) -> Table:
    types = [part for part in type_slices(chosen.data.tasks, chosen.board.tasks) if part.type != "i2v"]
    rows = []
    for _, one in chosen.boards(types or [Slice("")]):
        for case in one.computed("failures", lambda: failure_cases(one.votes, one.board), "method"):  # noqa: B023
            known, moved = chosen.data.tasks.get(case.task), case.risen != case.fallen
            pair = one.link("pair", task=case.task, model=case.risen, against=case.fallen)
            movers = [
                Cell(name if moved else None, link=pair if moved else None)
                for name in (case.risen, case.fallen)
            ]
            about = [
                known.type.upper() if known else "",
                one.task_cell(case.task),
                chosen.data.excerpt(case.task),
            ]
            rows.append([*about, case.srcc, case.models, *movers])
    columns = [Column("type", "Type"), TASK, PROMPT, Column("srcc", "SRCC", Kind.RATIO), MODELS]
    columns += [Column("risen", "Rose most"), Column("fallen", "Fell most")]
    caption = (
        f"For each type, the {FAILURE_CASES} tasks whose own Davidson ranking has the lowest SRCC with the "
        f"type's leaderboard, among those with at least {MIN_COVERAGE:.0%} "
        "of its models."
    )
    return Table(
        "failure-cases",
        "Tasks least like their leaderboard",
        columns,
        rows,
        caption,
        "A model leads to the clips.",
    )
