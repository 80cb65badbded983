"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection
from functools import reduce

import fastexcel
import polars as pl

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.grids import HEADER_SEARCH_ROWS, find_header, grid_table, header_fit
from catalog.files.table import Table

FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})[^<>]*(?<!/)>""")


def read_workbook(data: bytes, name: str, known: Collection[str]) -> Table:
    """The sheet that holds the table. Several sheets that could be it are an error, not a guess."""
    try:
        _check_unpacked(data, name)
        workbook = fastexcel.read_excel(data)
        sheets = [
            workbook.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
            for sheet in workbook.sheet_names
        ]
        grids = {
            sheet.name: pl.DataFrame(sheet) for sheet in sheets if sheet.height and sheet.visible == "visible"
        }
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, fastexcel.FastExcelError) as error:
        raise UserError(f"{name} is not an xlsx workbook that can be read: {error}".splitlines()[0]) from None
    if not grids:
        raise UserError(f"{name} is empty.")
    headers = {
        sheet: find_header(grid.head(HEADER_SEARCH_ROWS).rows(), known) for sheet, grid in grids.items()
    }
    fits = {sheet: header_fit(grids[sheet].row(index), known) for sheet, index in headers.items()}
    sheet, *rivals = (sheet for sheet, fit in fits.items() if fit == max(fits.values()))
    if rivals and fits[sheet][0]:
        raise UserError(
            f"{name} has such a table on several sheets ({', '.join([sheet, *rivals])}). "
            "Put all rows on one sheet, or save the one that you want as its own file."
        )
    grid, index = grids[sheet], headers[sheet]
    return grid_table(name, grid.row(index), grid.slice(index + 1), index + 1)


def _check_unpacked(data: bytes, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell can ask for all the memory there is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check_limit(name, size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked")
        cells = 0
        for member in archive.infolist():
            rows, letters, tail = 0, {b""}, b""
            with archive.open(member) as part:
                while chunk := part.read(2**22):
                    if found := FILLED_CELL.findall(tail + chunk):
                        columns, numbers = zip(*found, strict=True)
                        letters.update(columns)
                        rows = max(rows, *map(int, set(numbers)))
                    tail = chunk[-256:]
            width = max(reduce(lambda n, letter: n * 26 + letter - 64, text.upper(), 0) for text in letters)
            limits.check_shape(name, rows, width)
            cells += rows * width
        limits.check_limit(name, cells, limits.MAX_CELLS, "cells")
