"""polars frames, whose typed columns are turned into text."""

import json
from functools import partial

import polars as pl

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.table import Table

POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)


def frame_table(frame: pl.LazyFrame, name: str) -> Table:
    titles = frame.collect_schema().names()
    height = frame.select(pl.len()).collect().item()
    limits.check_shape(name, height, len(titles))
    columns = [(title, partial(_text_column, frame, index, name)) for index, title in enumerate(titles)]
    return Table(name, columns, pl.int_range(1, height + 1, eager=True))


def _text_column(frame: pl.LazyFrame, index: int, name: str) -> pl.Series:
    try:
        column = frame.select(pl.nth(index)).collect().to_series()
        if column.dtype == pl.Object:
            return pl.Series(["" if value is None else str(value) for value in column], dtype=pl.String)
        if column.dtype.is_nested():
            values = column.to_list()
            return pl.Series([json.dumps(v, ensure_ascii=False, default=str) if v else "" for v in values])
        if column.dtype.is_float():  # A gap turns a column of whole numbers into floats.
            return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        return column.cast(pl.String)
    except POLARS_ERRORS:
        title = frame.collect_schema().names()[index]
        raise UserError(
            f"{name}: the column {title!r} is damaged, or holds values that are not text."
        ) from None
