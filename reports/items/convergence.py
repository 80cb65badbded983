"""How each annotator's σ and ranking settled on each task."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from annotation.history import History, histories
from annotation.models import Protocol, Study
from ranking.scheduling.constants import read_constants
from reports import sources
from reports.caveats import data_notes
from reports.cells import TASK
from reports.charts import Curves, Line, Panel
from reports.data import NothingToShow, ProjectData, named
from reports.document import Cell, Column, Document, Fact, Figure, Kind, Link, Table
from reports.options import Options

STOPS = {"converged": "Converged", "exhausted": "Ran out of pairs", None: "Still going"}
ANNOTATOR, VOTES = Column("annotator", "Annotator"), Column("votes", "Votes", Kind.COUNT)
SIGMA, SRCC = Column("sigma", "Mean σ", Kind.RATIO), Column("srcc", "SRCC with the refit before", Kind.RATIO)


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    return iter({Options(study=human.options.study): None for human in sources.each_study(data, options)})


def study_histories(data: ProjectData, study: Study) -> list[History]:
    shown_as = data.of_study(study).shown_as
    found = data.computed("histories", [study], lambda: histories(study))
    found = [replace(one, annotator=shown_as[one.annotator]) for one in found if one.annotator in shown_as]
    return sorted(
        (one for one in found if one.points and one.task in data.tasks), key=lambda h: (h.task, h.annotator)
    )


def build(data: ProjectData, options: Options) -> Document:
    study = data.study(options.study)
    if not (found := study_histories(data, study)):
        reasons: dict[str, str] = {
            Protocol.IMPORTED: "was imported, so the order of its votes is unknown",
            Protocol.EFFICIENT: "is efficient, so no annotator has a ranking of their own to settle",
        }
        reason = reasons.get(study.protocol, "has no votes yet")
        raise NothingToShow(f"The study “{study.name}” {reason}.")
    tasks = list(dict.fromkeys(one.task for one in found))
    options = Options(study=study.name, task=options.task and named(options.task, tasks, "task"))
    found = [one for one in found if options.task in ("", one.task)]
    stops = Counter(one.reason for one in found)
    rows = [
        [
            Cell(one.task, link=Link("convergence", options.but(task=one.task))),
            one.annotator,
            Cell(one.votes, link=Link("pairs", options.but(task=one.task))),
            one.points[-1].sigma,
            next((point.srcc for point in reversed(one.points) if point.srcc is not None), None),
            STOPS.get(one.reason, one.reason),
        ]
        for one in found
    ]
    points = [[one.task, one.annotator, *point] for one in found for point in one.points]
    return Document(
        "Convergence",
        options,
        f"The study “{study.name}”, on protocol {study.protocol}, replayed from its votes. σ is TrueSkill's "
        "uncertainty, averaged over the models. The SRCC compares each Davidson refit with the one before.",
        [Fact(reason or "going", label, Cell(stops[reason])) for reason, label in STOPS.items()],
        [
            Figure(
                "curves",
                "σ and SRCC over time",
                _curves(study, found),
                "One line for each annotator and task.",
            ),
            Table(
                "stops",
                "Where each stands",
                [TASK, ANNOTATOR, VOTES, SIGMA, SRCC, Column("state", "State")],
                rows,
            ),
            Table(
                "curves",
                "Every point of the curves:",
                [TASK, ANNOTATOR, VOTES, SIGMA, SRCC],
                points,
                download_only=True,
            ),
        ],
        data_notes(data, study),
        choices={"task": ["", *tasks]},
    )


def _curves(study: Study, found: Sequence[History]) -> Curves:
    panels, constants = [], read_constants(study.constants)
    for column, limit in ((SIGMA, constants.stop_sigma), (SRCC, constants.stop_srcc)):
        mark = ("stop rule", limit) if study.protocol == Protocol.RAVEN else None
        lines = []
        for one in found:
            if points := [
                (p.votes, value) for p in one.points if (value := getattr(p, column.key)) is not None
            ]:
                lines.append(Line(one.annotator, *zip(*points, strict=True)))
        if lines:
            panels.append(Panel(lines, "Votes on the task", column.label, mark))
    return Curves(panels)
