"""A ranking made elsewhere, such as an arena's leaderboard."""

from collections.abc import Mapping

import polars as pl

from accounts.errors import UserError
from catalog.files.names import name_key
from catalog.files.numbers import parse_numbers
from catalog.files.sources import Source
from catalog.files.table import ROW
from catalog.files.tables import as_table, known_titles, read_content

FIELDS = {
    "model": ("model", "model_name", "name", "generator"),
    "rank": ("rank", "position", "place", "rank (ub)"),
    "score": ("score", "elo", "rating", "arena_score", "arena_elo", "total_score"),
}
SUMMARY_ROW = r"(?i)^((grand )?totals?|sum|average|mean):?$"
RANK_ORNAMENTS = r"(?i)^(#|=|T-?)\s*|(st|nd|rd|th|=|\.)$"


def read_reference(
    source: Source, *, columns: Mapping[str, str] | None = None, name: str | None = None
) -> pl.DataFrame:
    """Columns model, rank and score, best first. Without ranks, the highest score is first."""
    known = known_titles(FIELDS, columns or {})
    table = as_table(read_content(source, known, name), known)
    found = table.find(FIELDS, columns or {})
    table.require(found, "model", *(() if "score" in found else ("rank",)))
    frame = table.select(found).with_columns(pl.lit("").alias(name) for name in FIELDS if name not in found)
    frame = frame.filter(~pl.col("model").str.contains(SUMMARY_ROW))
    table.refuse_empty(frame, "model")
    table.refuse_long(frame, "model")
    frame = frame.with_columns(
        pl.col("rank").str.replace_all(RANK_ORNAMENTS, ""), key=pl.Series(map(name_key, frame["model"]))
    )
    frame = parse_numbers(table, parse_numbers(table, frame, "rank"), "score")
    order = "score" if "score" in found and frame["rank"].is_null().all() else "rank"
    table.refuse(frame, pl.col(order).is_null(), lambda row: f"the model {row['model']!r} has no {order}.")
    frame = frame.unique(["key", "rank", "score"], keep="first", maintain_order=True)
    table.refuse(
        frame.with_columns(first=pl.col(ROW).first().over("key")),
        pl.col(ROW) != pl.col("first"),
        lambda row: f"the model {row['model']!r} is already listed in {table.place(row['first'])}.",
    )
    if len(frame) < 2:
        raise UserError(f"{table.name} lists too few models: a ranking needs at least two.")
    if order == "score":
        frame = frame.with_columns(rank=pl.col("score").rank("min", descending=True).cast(pl.Float64))
    return frame.select("model", "rank", "score").sort("rank", "model")
