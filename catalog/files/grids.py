"""Finding the header in a grid of cells, below any title that stands above it."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial

import polars as pl

from accounts.errors import UserError
from catalog.files.names import word_key
from catalog.files.table import Table

HEADER_SEARCH_ROWS = 100


def header_fit(cells: Iterable[str | None], known: Collection[str]) -> tuple[int, int]:
    """How like a header a row is: the known titles in it or, when it has none, its filled cells."""
    filled = [word_key(cell[:200]) for cell in cells if cell and cell.strip(" \t,;|")]
    titles = len({key for key in filled if key in known})
    return (titles, min(len(filled), 2)) if titles else (0, len(filled))


def find_header(rows: Sequence[Sequence[str | None]], known: Collection[str]) -> int:
    return max(range(len(rows)), key=lambda index: header_fit(rows[index], known))


def grid_table(name: str, titles: Sequence[str | None], body: pl.DataFrame, header_row: int) -> Table:
    """`header_row` is the header's number as a spreadsheet shows it."""
    columns = [
        (title.strip(), partial(body.to_series, index))
        for index, title in enumerate(titles)
        if title and title.strip()
    ]
    if not columns:
        raise UserError(f"{name} is empty.")
    return Table(name, columns, pl.int_range(header_row + 1, header_row + 1 + len(body), eager=True))
