"""CSV and TSV, with any usual separator."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

import polars as pl

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.grids import HEADER_SEARCH_ROWS, find_header, grid_table, header_fit
from catalog.files.table import Table
from catalog.files.writing import FORMULA

SEPARATORS = ",\t;|"
NO_SEPARATOR = "\x1f"  # In a single column, a comma is part of the text.
HEAD_CHARACTERS = 2**17


def read_delimited(text: str, name: str, known: Collection[str]) -> Table:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    heads = {separator: _head(text, separator) for separator in SEPARATORS}
    fits = {
        sep: max((header_fit(row, known) for row, _ in head), default=(0, 0)) for sep, head in heads.items()
    }
    separator = max(fits, key=fits.__getitem__)
    if fits[separator] == (0, 0):
        raise UserError(f"{name} is empty.")
    index = find_header([row for row, _ in heads[separator]], known)
    titles, end = heads[separator][index]
    limits.check_shape(name, text.count("\n"), len(titles))
    if len(titles) == 1:
        separator = NO_SEPARATOR
    body = _parse(text[end:], separator, len(titles), name, index + 1)
    if "'" in text:
        body = body.select(pl.all().str.replace(f"^'({FORMULA})", "$1"))
    return grid_table(name, titles, body, index + 1)


def _head(text: str, separator: str) -> list[tuple[list[str], int]]:
    """The first rows, each with the offset at which it ends."""
    stream = io.StringIO(text[:HEAD_CHARACTERS])
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    return [(row, stream.tell()) for row in islice(reader, HEADER_SEARCH_ROWS)]


def _parse(text: str, separator: str, width: int, name: str, header_row: int) -> pl.DataFrame:
    schema = {str(index): pl.String for index in range(width)}
    # polars is ten times faster, but takes only well-formed files and cannot say which row is wrong.
    if f'{separator} "' not in text:
        with suppress(pl.exceptions.PolarsError):
            return pl.read_csv(text.encode(), has_header=False, separator=separator, schema=schema)
    rows = _typed_rows(text, separator, width, name, header_row)
    parts = [pl.DataFrame(schema=schema)]
    while batch := list(islice(rows, 50_000)):
        parts.append(pl.DataFrame(dict(zip(schema, zip(*batch, strict=True), strict=True)), schema=schema))
    return pl.concat(parts)


def _typed_rows(text: str, separator: str, width: int, name: str, row_number: int) -> Iterator[list[str]]:
    """Rows as people type them: short, with stray quotes, or with spaces after the separators."""
    lines = (line[0] for line in re.finditer(r"[^\n]*\n|[^\n]+", re.sub(r'" +(?=\n)', '"', text)))
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            row_number += 1
            if "".join(row[width:]).strip():
                raise UserError(
                    f"{name}, row {row_number}: it has {len(row)} cells and the header has {width}. "
                    f"Put a value that holds {separator!r} in double quotes."
                )
            yield row[:width] + [""] * (width - len(row))
    except csv.Error as error:
        raise UserError(
            f"{name}, row {row_number + 1}: a quoted value is not closed properly, or is too long ({error})."
        ) from None


def has_header(text: str, titles: Collection[str]) -> bool:
    """Whether an early row holds one of these titles as a whole cell."""
    head = text[:HEAD_CHARACTERS].replace("\r", "\n")
    return any(
        header_fit(row, titles)[0] for separator in SEPARATORS for row, _ in _head(head, separator)[:20]
    )
