"""The anchors that a new model would meet, and whether they have gone stale."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from judging.designs.anchors import NO_FULL_RUN, only_adaptive
from ranking.design.anchors import FEWEST_JUDGES, Anchors, staleness
from ranking.design.insertion import Jury
from ranking.methods import Method, resolve
from reports import sources
from reports.cells import MODEL
from reports.data import NothingToShow, ProjectData
from reports.document import Column, Document, Kind, Table
from reports.options import Options
from reports.selection import Selection


def in_report(data: ProjectData, options: Options) -> Iterator[Options]:
    if data.judges:
        yield sources.judges(data, options, data.jury(options.judge, alike=True)).options


def jury_of(chosen: Selection, tasks: Collection[str] | None = None) -> Jury:
    if chosen.gives_scores or not chosen.votes.names_tasks:
        raise NothingToShow("Anchors need judges that compare pairs, on tasks that are named.")
    if only_adaptive(chosen.data.project, chosen.judges):
        raise NothingToShow(NO_FULL_RUN)
    return Jury(
        replace(chosen.votes_on(tasks), thin=False),
        resolve(chosen.options.method or Method.POOLED, names_tasks=True, judges=True),
    )


def build(data: ProjectData, options: Options) -> Document:
    chosen = sources.judges(data, options)
    anchors, stale = chosen.computed("anchors", lambda: _choose(chosen))
    names = chosen.votes.models
    rows: list[list[object]] = [
        [
            tier,
            chosen.model_cell(names[model]),
            None if anchors.reliability is None else anchors.reliability[model],
            ("K = 1 and 2", "K = 2", "")[min(place, 2)],
        ]
        for tier, models in enumerate(anchors.tiers, 1)
        for place, model in enumerate(models)
    ]
    rows += [
        [None, chosen.model_cell(name), None, "has not met all the others"]
        for model, name in enumerate(names)
        if model not in anchors.pool
    ]
    columns = [Column("tier", "Tier", Kind.RANK), MODEL, Column("reliability", "Reliability q", Kind.RATIO)]
    caption = (
        "q is how well each judge alone follows the jury on the model's rank from task to task: "
        "the mean SRCC less its standard deviation. A new model meets the K most reliable of each tier."
    )
    by_lot = f"With fewer than {FEWEST_JUDGES} judges there is no reliability, and anchors are drawn by lot."
    return Document(
        "Anchors",
        chosen.options,
        f"From {chosen.description}, on the {len(anchors.pool)} models that have all met each other.",
        blocks=[Table("anchors", "Tiers", [*columns, Column("anchor", "Anchor")], rows, caption)],
        notes=[*[stale] * bool(stale), *[by_lot] * (anchors.reliability is None), *chosen.notes],
        data={"stale": bool(stale)},
        choices=chosen.choices,
    )


def _choose(chosen: Selection) -> tuple[Anchors, str]:
    jury = jury_of(chosen)
    anchors = jury.anchors(1)
    if len(anchors.pool) == len(chosen.votes.models):
        return anchors, ""
    return anchors, staleness(anchors, jury.scores(jury.together), chosen.votes.models)
