"""Scores that an outside scorer gave to single clips."""

import logging
from collections.abc import Mapping

import polars as pl

from accounts.errors import UserError
from catalog.files.numbers import parse_numbers
from catalog.files.paths import models_and_tasks
from catalog.files.sources import Source
from catalog.files.spellings import unify_spellings
from catalog.files.table import ROW, Table
from catalog.files.tables import as_table, known_titles, read_content

FIELDS = {
    "task": ("task", "task_id", "prompt_id", "prompt"),
    "model": ("model", "model_name", "generator"),
    "video": ("video", "clip", "video_path", "path", "file"),
    "aspect": ("aspect", "dimension"),
    "score": ("score", "rating"),
}
KEY = ("task", "model", "clip", "aspect")


def read_scores(
    source: Source, *, columns: Mapping[str, str] | None = None, name: str | None = None
) -> pl.DataFrame:
    """Text columns task, model, clip (the file's `video`) and aspect, "" where absent, and a float score."""
    frame, notes = load_scores(source, columns=columns, name=name)
    for note in notes:
        logging.getLogger(__name__).warning(note)
    return frame


def load_scores(
    source: Source, *, columns: Mapping[str, str] | None = None, name: str | None = None
) -> tuple[pl.DataFrame, list[str]]:
    """The scores, and notes on how they were read. `score` may be mapped to several columns: `a,b`."""
    mapping = dict(columns or {})
    known = known_titles(FIELDS, mapping)
    table = as_table(read_content(source, known, name), known)
    frame = _long_form(table, mapping)
    frame, notes = _with_names(table, frame)
    table.refuse_long(frame, *KEY)
    for column in ("task", "model", "aspect"):
        frame, changes = unify_spellings(frame, [column], column)
        notes += changes
    if missing := frame["score"].null_count():
        notes.append(f"{missing:,} empty scores are left out.")
    if (frame := frame.drop_nulls("score")).is_empty():
        raise UserError(f"{table.name} has no scores: every one is empty.")
    frame = frame.unique([*KEY, "score"], keep="first", maintain_order=True)
    table.refuse(
        frame.with_columns(first=pl.col(ROW).first().over(KEY)),
        pl.col(ROW) != pl.col("first"),
        lambda row: (
            f"this clip has another score in {table.place(row['first'])}. "
            "Tell aspects apart with an aspect column, and samples with a video column."
        ),
    )
    return frame.select(*KEY, "score"), notes


def _long_form(table: Table, mapping: dict[str, str]) -> pl.DataFrame:
    titles = mapping.get("score", "")
    aspects = [t.strip() for t in titles.split(",")] if "," in titles and titles not in table.header else []
    parts = []
    for aspect in aspects or [""]:
        found = table.find(FIELDS, mapping | {"score": aspect} if aspect else mapping)
        table.require(found, "score", *(() if "video" in found else ("task", "model")))
        part = table.select(found)
        # Beside a video, a task is needed only where the clip is scored under several prompts.
        needed = ("model",) if "video" in found else ("task", "model")
        table.refuse_empty(part, *(name for name in needed if name in found))
        part = part.with_columns(pl.lit("").alias(name) for name in FIELDS if name not in found)
        if aspect:
            part = part.with_columns(aspect=pl.lit(found["score"]))
        parts.append(parse_numbers(table, part, "score").rename({"video": "clip"}))
    return pl.concat(parts)


def _with_names(table: Table, frame: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """Fill the task and model that a file of bare paths leaves out."""
    absent = {column: index for index, column in enumerate(("model", "task")) if (frame[column] == "").any()}
    if not absent:
        return frame, []
    unnamed = pl.any_horizontal(pl.col(*absent) == "")
    table.refuse(frame, unnamed & (pl.col("clip") == ""), "video is empty.".format_map)
    first = frame.select(unnamed.arg_max()).item()
    named = models_and_tasks(frame["clip"].unique())
    for column, index in absent.items():
        names = {video: pair[index] for video, pair in named.items()}
        from_path = pl.col("clip").replace_strict(names, default=pl.lit(""))
        frame = frame.with_columns(
            pl.when(pl.col(column) == "").then(from_path).otherwise(column).alias(column)
        )
    row = frame.row(first, named=True)
    note = f"Paths are read as model/task: {row['clip']} is the model {row['model']!r} on {row['task']!r}."
    return frame, [note] if row["clip"] in named else []
