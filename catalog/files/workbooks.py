"""Excel workbooks."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator
from functools import reduce

import fastexcel
import polars as pl

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.grids import HEADER_SEARCH_ROWS, find_header, grid_table, header_fit
from catalog.files.sources import ZIP_ERRORS
from catalog.files.table import Table

FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})[^<>]*(?<!/)>""")
SHARED_STRING_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,12})<""")
SHARED_STRING_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")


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
    except UserError:
        raise
    except (*ZIP_ERRORS, fastexcel.FastExcelError) as error:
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
    """A sheet loads as a full rectangle, with shared strings copied out, so a small file can be huge."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check_limit(name, size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked")
        cells, lengths, uses = 0, list[int](), Counter[bytes]()
        for member in archive.infolist():
            rows, letters = 0, {b""}
            for chunk in _chunks(archive, member, name):
                if member.filename.lower().endswith("sharedstrings.xml"):
                    lengths += map(len, SHARED_STRING_END.split(chunk)[:-1])
                elif found := FILLED_CELL.findall(chunk):
                    columns, numbers = zip(*found, strict=True)
                    letters.update(columns)
                    rows = max(rows, *map(int, set(numbers)))
                    uses.update(SHARED_STRING_USE.findall(chunk))
            width = max(reduce(lambda n, letter: n * 26 + letter - 64, text.upper(), 0) for text in letters)
            limits.check_shape(name, rows, width)
            cells += rows * width
    limits.check_limit(name, cells, limits.MAX_CELLS, "cells")
    size = sum(lengths[int(index)] * count for index, count in uses.items() if int(index) < len(lengths))
    limits.check_limit(name, size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked")


def _chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> Iterator[bytes]:
    """A member in pieces that end after a cell or a shared string."""
    rest = b""
    with archive.open(member) as part:
        while chunk := part.read(2**22):
            chunk = rest + chunk
            end = max(chunk.rfind(tag) + len(tag) for tag in (b"</c>", b":c>", b"</si>", b":si>"))
            yield chunk[:end]
            rest = chunk[end:]
            limits.check_limit(name, len(rest), 2**26, "bytes in one part of a sheet")
    yield rest
