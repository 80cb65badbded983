"""The one reader of tables. A file's content says what it is, whatever its name ends in."""

import gzip
import io
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

import polars as pl

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.delimited import read_delimited
from catalog.files.frames import frame_table
from catalog.files.grids import grid_table
from catalog.files.names import word_key
from catalog.files.parquet import read_parquet
from catalog.files.records import Document, document_table, parse_json, records_table, text_series
from catalog.files.sources import Source, decode, read_bytes, source_name, source_path
from catalog.files.table import Fields, Table

JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*([\[{"\]]|$))')


@dataclass(frozen=True)
class Text:
    name: str
    text: str


Content = Table | Document | Text


def read_table(source: Source, fields: Fields | None = None, *, name: str | None = None) -> Table:
    """Read a path, an open file, rows or a DataFrame. `fields` helps to find the header under a title."""
    known = known_titles(fields or {}, {})
    return as_table(read_content(source, known, name), known)


def known_titles(fields: Fields, mapping: Mapping[str, str]) -> set[str]:
    return {word_key(title) for title in chain(*fields.values(), mapping.values()) if title}


def as_table(content: Content, known: set[str]) -> Table:
    if isinstance(content, Text):
        return read_delimited(content.text, content.name, known)
    return document_table(content) if isinstance(content, Document) else content


def read_content(source: Source, known: set[str], name: str | None = None) -> Content:
    """The step before a table, for readers that also take JSON of a special shape, or plain text."""
    name = name or source_name(source)
    if not source_path(source) and not hasattr(source, "read"):
        return _from_python(source, name)
    data = read_bytes(source, name)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = read_bytes(gzip.GzipFile(fileobj=io.BytesIO(data)), f"{name}, unpacked,")
        except (OSError, EOFError, zlib.error) as error:
            raise UserError(f"{name} cannot be unpacked: {error}.") from None
    if data.startswith(b"PAR1"):
        return read_parquet(data, name)
    if data.startswith(b"PK\x03\x04"):
        from catalog.files.workbooks import read_workbook

        return read_workbook(data, name, known)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(f"{name} is an old or password-protected workbook. Save it as plain xlsx or CSV.")
    text = decode(data, name)
    is_json = JSON_START.match(text) or name.lower().endswith((".json", ".jsonl", ".ndjson"))
    return parse_json(text, name) if is_json else Text(name, text)


def _from_python(source: Any, name: str) -> Content:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return frame_table(source.lazy(), name)
    if hasattr(source, "iloc"):
        if any(source.index.names):
            source = source.reset_index(allow_duplicates=True)
        limits.check_shape(name, *source.shape)
        columns = [(str(title), partial(_pandas_column, column)) for title, column in source.items()]
        return Table(name, columns, pl.int_range(1, len(source) + 1, eager=True))
    if isinstance(source, Mapping):
        return Document(name, source)
    rows = list(islice(source, limits.MAX_ROWS + 1))
    if rows and isinstance(rows[0], list | tuple):
        return _from_sequences(rows, name)
    return records_table(name, rows, "row {}".format)


def _pandas_column(column: Any) -> pl.Series:
    return text_series(column.to_numpy(dtype=object, na_value=None).tolist())


def _from_sequences(rows: list[Any], name: str) -> Table:
    """Named tuples, or lists whose first is the header."""
    titles = getattr(rows[0], "_fields", None)
    header_row = 0 if titles else 1
    titles = titles or [str(title) for title in rows.pop(0)]
    limits.check_shape(name, len(rows), len(titles))
    for number, row in enumerate(rows, header_row + 1):
        if len(row) != len(titles):
            raise UserError(
                f"{name}, row {number}: it has {len(row)} cells and the header has {len(titles)}."
            )
    body = pl.DataFrame({str(i): text_series([row[i] for row in rows]) for i in range(len(titles))})
    return grid_table(name, titles, body, header_row)
