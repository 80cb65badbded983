"""Chatbot Arena's larger releases, which mark the winner with a 1 in one of three columns."""

from dataclasses import replace

import polars as pl

from catalog.files.table import Table

FLAGS = {"winner_model_a": "model_a", "winner_model_b": "model_b", "winner_tie": "tie"}


def with_flagged_winner(table: Table) -> Table:
    columns = dict(table.columns)
    if "winner" in columns or not FLAGS.keys() <= columns.keys():
        return table
    flags = pl.DataFrame({winner: columns[title]() for title, winner in FLAGS.items()})
    marked = [
        pl.when(pl.col(w).str.contains(r"(?i)^\s*(1|1\.0|true)\s*$")).then(pl.lit(w)) for w in flags.columns
    ]
    winner = flags.select(pl.concat_str(marked, separator=" and ", ignore_nulls=True)).to_series()
    return replace(table, columns=[*table.columns, ("winner", winner.clone)])
