"""Clips in the order of their rating, to find a model's worst or to filter a data set."""

import math

import polars as pl

from accounts.errors import UserError
from catalog.models import Clip
from judging.models import Gives
from ranking.phrases import counted
from reports import sources
from reports.aspect_results import default_first, label, ratings, source_notes
from reports.cells import MODEL, PROMPT, TASK
from reports.data import NothingToShow, ProjectData, named
from reports.document import Cell, Column, Document, Kind, Table
from reports.options import Options
from reports.selection import Selection

CLIPS_ON_A_PAGE = 50
ORDERS = ("lowest", "highest")
SCORE = Column("score", "Rating", Kind.RATIO)
EXPORTED = [TASK, MODEL, Column("video", "Clip"), Column("aspect", "Aspect"), SCORE, Column("source", "File")]


def in_report(data: ProjectData, options: Options) -> list[Options]:
    return []  # A report holds the scores themselves.


def _scorers(data: ProjectData, options: Options) -> Selection:
    named_ones = [judge for judge in data.named_judges(options.judge) if judge.gives == Gives.SCORES]
    if not named_ones:
        raise NothingToShow(
            "These judges rate no single clips. Run one in the mode yes-no, or import scores."
        )
    return sources.judges(data, options, named_ones if options.judge else default_first(named_ones)[:1])


def _files(data: ProjectData) -> dict[str, str]:
    clips = Clip.objects.filter(model__project=data.project, replaced=False)
    rows = clips.values_list("model__name", "task__name", "sample", "source")
    return {f"{model}/{task}/{sample}": source for model, task, sample, source in rows}


def build(data: ProjectData, options: Options) -> Document:
    chosen, order = _scorers(data, options), options.order or ORDERS[0]
    if order not in ORDERS:
        raise UserError(f"The order is lowest or highest, not {order!r}.")
    by_aspect = ratings(chosen)
    aspect = chosen.options.aspect if options.aspect else next(iter(by_aspect))
    if aspect not in by_aspect:
        raise NothingToShow(f"There are no ratings of {aspect} from {chosen.description}.")
    rated = by_aspect[aspect].sort(
        "score", "task", "model", "clip", descending=[order == "highest", *[False] * 3]
    )
    models = sorted(rated["model"].unique())
    model = options.model and named(options.model, models, "model")
    low, high = (
        end if given is None else given for given, end in ((options.at_least, 0), (options.at_most, 1))
    )
    kept = (rated.filter(model=model) if model else rated).filter(pl.col("score").is_between(low, high))
    pages = max(1, math.ceil(len(kept) / CLIPS_ON_A_PAGE))
    if not 1 <= options.page <= pages:
        raise UserError(f"There is no page {options.page}: the list has {counted(pages, 'page')}.")
    rows = []
    for task, name, _, score in kept.slice((options.page - 1) * CLIPS_ON_A_PAGE, CLIPS_ON_A_PAGE).iter_rows():
        rivals = rated.filter(pl.col("model") != name, task=task).top_k(1, by=["score", "model"])["model"]
        link = chosen.link("pair", task=task, model=name, against=rivals[0]) if len(rivals) else None
        rows.append([score, Cell(name, link=link), Cell(task, link=link), data.excerpt(task)])
    files = data.computed("clip files", [], lambda: _files(data))
    everything = [[*row[:3], aspect, row[3], files.get(row[2])] for row in kept.iter_rows()]
    hint = "A row leads to its clip, beside the task's highest rated clip of another model."
    return Document(
        f"Clips by rating: {label(aspect)}",
        chosen.options.but(aspect=aspect, model=model, order=order),
        f"{len(kept):,} of {counted(len(rated), 'clip')}, {order} first, as rated by {chosen.description}.",
        blocks=[
            Table("clips", "Clips", [SCORE, MODEL, TASK, PROMPT], rows, hint=hint),
            Table("export", "All pages, as a scores file:", EXPORTED, everything, download_only=True),
        ],
        notes=source_notes(chosen),
        choices={"aspect": list(by_aspect), "model": ["", *models], "order": ORDERS},
        pages=pages,
    )
