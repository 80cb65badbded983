"""Parquet files and polars DataFrames."""

import io
import json
from functools import partial

import polars as pl

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.table import Table


def read_parquet(data: bytes, name: str) -> Table:
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        return frame_table(scan, name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise _damaged(name, error) from None


def frame_table(frame: pl.LazyFrame, name: str) -> Table:
    titles = frame.collect_schema().names()
    height = frame.select(pl.len()).collect().item()
    limits.check_shape(name, height, len(titles))
    columns = [(title, partial(_text_column, frame, index, name)) for index, title in enumerate(titles)]
    return Table(name, columns, pl.int_range(1, height + 1, eager=True))


def _text_column(frame: pl.LazyFrame, index: int, name: str) -> pl.Series:
    try:
        column = frame.select(pl.nth(index)).collect().to_series()
        if column.dtype.is_nested() or column.dtype == pl.Object:
            values = column.to_list()
            return pl.Series([json.dumps(v, ensure_ascii=False, default=str) if v else "" for v in values])
        if column.dtype.is_float():  # A gap turns a column of whole numbers into floats.
            return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        return column.cast(pl.String)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise _damaged(name, error) from None


def _damaged(name: str, error: BaseException) -> UserError:
    return UserError(f"{name} is damaged, or holds values that are not text: {error}".splitlines()[0])
