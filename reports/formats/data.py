"""Documents for programs to read, with every digit."""

from typing import Any

from catalog.files.writing import write_csv
from reports.document import Cell, Document, Table, Text, plain

MOST_CELLS_BEHIND_A_FIGURE = 20_000  # More than this are in their CSV file only.


def _fields(key: str, cell: Cell, interval: bool) -> dict[str, Any]:
    ends = {f"{key}_low": plain(cell.low), f"{key}_high": plain(cell.high)} if interval else {}
    return {key: plain(cell.value), **ends}


def _keys(table: Table) -> list[str]:
    return [key for column in table.columns for key in _fields(column.key, Cell(None), column.interval)]


def _values(table: Table) -> list[list[Any]]:
    return [
        [value for column, cell in row for value in _fields(column.key, cell, column.interval).values()]
        for row in table.cells()
    ]


def table_csv(table: Table, document: Document) -> str:
    labels = {} if table.download_only else document.labels  # A matrix must load as it is.
    return write_csv([*_keys(table), *labels], ([*row, *labels.values()] for row in _values(table)))


def document_json(document: Document) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    for fact in document.facts:
        facts |= _fields(fact.key, fact.cell, fact.cell.low is not None)
    return {
        **document.data,
        "title": document.title,
        "summary": document.summary,
        "notes": list(document.notes),
        "pages": document.pages,
        "facts": facts,
        "texts": [{"title": b.title, "text": b.text} for b in document.blocks if isinstance(b, Text)],
        "tables": {table.name: _table_json(table) for table in document.tables if not _is_bulky(table)},
        "figures": [{"name": f.name, "title": f.title, "caption": f.caption} for f in document.figures],
    }


def _is_bulky(table: Table) -> bool:
    return table.download_only and len(table.rows) * len(table.columns) > MOST_CELLS_BEHIND_A_FIGURE


def table_rows(table: Table) -> list[dict[str, Any]]:
    keys = _keys(table)
    return [dict(zip(keys, row, strict=True)) for row in _values(table)]


def _table_json(table: Table) -> dict[str, Any]:
    return {"title": table.title, "caption": table.caption, "rows": table_rows(table)}
