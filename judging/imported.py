"""Judges whose verdicts or scores came in a file."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from accounts.errors import UserError
from accounts.models import Project
from accounts.names import clean_name
from catalog.clips import open_model
from catalog.files.names import name_key
from catalog.names import by_name, clip_names, model_names, task_names
from catalog.revision import changing
from catalog.selection import excluded_ids
from judging.finding import judge_named
from judging.models import Gives, Imported, Judge

MODELS, CLIP_IDS = "^model.*$", "^clip_id.*$"


@dataclass(frozen=True)
class Packed:
    """A judge's rows, made ready so that storing them takes a moment."""

    gives: str
    both_orders: bool
    aspects: list[str]  # Of ratings.
    digest: str
    table: bytes
    models: list[str]
    tasks: list[str]


def pack(frame: pl.DataFrame, both_orders: bool = False, ratings: bool = False) -> Packed:
    frame = frame.drop("rater", strict=False)
    content = frame.drop(CLIP_IDS)
    digest = hashlib.sha256(content.sort(content.columns).write_csv().encode()).hexdigest()
    frame.write_parquet(table := io.BytesIO())
    gives = Gives.SCORES if "score" in frame.columns else Gives.VERDICTS
    models = sorted({name for column in frame.select(MODELS) for name in column.unique()})
    tasks, aspects = frame["task"].unique().to_list(), sorted(frame["aspect"].unique()) if ratings else []
    return Packed(gives, both_orders, aspects, digest, table.getvalue(), models, tasks)


def store_judges(project: Project, judges: Mapping[str, Packed], source: str) -> list[tuple[Judge, bool]]:
    """All of them or none. Also says of each if it is new: a repeat changes nothing."""
    with changing(project.pk):
        return [_store(project, clean_name(name, "judge"), rows, source) for name, rows in judges.items()]


def store_imported(
    project: Project,
    name: str,
    frame: pl.DataFrame,
    *,
    source: str,
    both_orders: bool = False,
    ratings: bool = False,
) -> tuple[Judge, bool]:
    """Makes one judge of a frame of votes or scores."""
    if ratings and not (frame["score"].is_between(0, 1).all() and (frame["aspect"] != "").all()):
        raise UserError(f"{source} holds no ratings: each row needs an aspect, and a score from 0 to 1.")
    return store_judges(project, {name: pack(frame, both_orders, ratings)}, source)[0]


def _store(project: Project, name: str, rows: Packed, source: str) -> tuple[Judge, bool]:
    if other := judge_named(project, name):
        same_kind = (other.both_orders, other.aspects) == (rows.both_orders, rows.aspects)
        if same_kind and Imported.objects.filter(judge=other, digest=rows.digest):
            return other, False
        raise UserError(f"There is already a judge named {other.name!r}. Delete it, or pick another name.")
    models, tasks = by_name(project.video_models.all()), by_name(project.tasks.all())
    links = {
        # As rows of the catalog, the models can be merged, hidden and matched to a reference.
        "model": {text: (models.get(name_key(text)) or open_model(project, text)).pk for text in rows.models},
        "task": {text: task.pk for text in rows.tasks if (task := tasks.get(name_key(text)))},
    }
    judge = Judge.objects.create(
        project=project, name=name, gives=rows.gives, both_orders=rows.both_orders, aspects=rows.aspects
    )
    Imported.objects.create(judge=judge, source=source, digest=rows.digest, table=rows.table, links=links)
    return judge, True


def imported_frame(project: Project, judge: Judge) -> pl.DataFrame:
    """Under today's names and merges, without what has since been hidden, excluded or deleted."""
    stored = Imported.objects.get(judge=judge)
    frame, links = pl.read_parquet(io.BytesIO(stored.table)), stored.links
    shown_models, shown_tasks = model_names(project, hidden=False), task_names(project, hidden=False)
    # A task that the project gained later is found by its name.
    later = {key: task.pk for key, task in by_name(project.tasks.all()).items()}
    ids = {text: links["task"].get(text) or later.get(name_key(text)) for text in frame["task"].unique()}
    tasks = {text: shown_tasks.get(pk) if pk else text for text, pk in ids.items()}
    models = {text: shown_models.get(pk) for text, pk in links["model"].items()}
    frame = frame.with_columns(
        pl.col("task").replace_strict(tasks, return_dtype=pl.String),
        pl.col(MODELS).replace_strict(models, return_dtype=pl.String),
    ).drop_nulls(["task", *frame.select(MODELS).columns])
    clips, excluded = clip_names(project), list(excluded_ids(project))
    for column in frame.select(CLIP_IDS).columns:
        clip, text = pl.col(column), pl.col(name := column.replace("_id", ""))
        today = clip.replace_strict(clips, default=text, return_dtype=pl.String) if clips else text
        frame = frame.filter(~clip.is_in(excluded).fill_null(False))
        frame = frame.with_columns(pl.when(text != "").then(today).otherwise(text).alias(name))
    return frame
