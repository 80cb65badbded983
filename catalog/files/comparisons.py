"""From a frame of votes, read from a file or the database, to the arrays that the mathematics takes."""

import numpy as np
import polars as pl

from catalog.files.labels import WINNERS
from ranking.comparisons import Comparisons, Ints

COLUMNS = ("task", "model_a", "model_b", "winner", "rater", "aspect", "phase", "clip_a", "clip_b")
SCHEMA = dict.fromkeys(COLUMNS, pl.String)


def to_comparisons(frame: pl.DataFrame, both_orders: bool = False) -> Comparisons:
    models, (first, second) = _encode(frame, "model_a", "model_b")
    clips, (first_clip, second_clip) = _encode(frame, "clip_a", "clip_b")
    tasks, (task,) = _encode(frame, "task")
    raters, (rater,) = _encode(frame, "rater")
    aspects, (aspect,) = _encode(frame, "aspect")
    return Comparisons(
        models=models,
        tasks=tasks,
        raters=raters,
        aspects=aspects,
        clips=clips,
        first=first,
        second=second,
        outcome=_codes(frame["winner"], WINNERS),
        task=task,
        rater=rater,
        aspect=aspect,
        first_clip=first_clip,
        second_clip=second_clip,
        cold_start=frame["phase"].is_in(["cold_start", "overlap"]).to_numpy(),
        both_orders=both_orders,
        thin=bool(frame["phase"].is_in(["efficient", "overlap"]).any()),
    )


def _encode(frame: pl.DataFrame, *columns: str) -> tuple[tuple[str, ...], list[Ints]]:
    names = tuple(pl.concat([frame[column].unique() for column in columns]).unique().sort())
    return names, [_codes(frame[column], names) for column in columns]


def _codes(column: pl.Series, names: tuple[str, ...]) -> Ints:
    if len(names) < 2:
        return np.zeros(len(column), np.int64)
    return column.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int64)
