"""JSON, JSON Lines and rows given in Python."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.table import Column, Table

# Numbers keep their spelling, so that an id such as 1.10 survives.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)
NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}",'))
SPACE = re.compile(r"\s*")


@dataclass(frozen=True)
class Document:
    """Parsed JSON. `lines` numbers the items of `value` when the file was JSON Lines."""

    name: str
    value: Any
    lines: Sequence[int] | None = None


def parse_json(text: str, name: str) -> Document:
    _check_structure(text, name)
    return _parse_lines(text, name) or _parse_values(text, name)


def _parse_lines(text: str, name: str) -> Document | None:
    """Regular JSON Lines, in one call: it is twice as fast, and the records share their keys."""
    text = text.rstrip().replace("}\r\n{", "}\n{")
    breaks = text.count("\n")
    if breaks and text.startswith("{") and text.count("}\n{") == breaks:
        limits.check_limit(name, breaks, limits.MAX_ROWS, "rows")
        with suppress(json.JSONDecodeError):
            values = DECODER.decode("[" + text.replace("\n", ",") + "]")
            if len(values) == breaks + 1:
                return Document(name, values, range(1, breaks + 2))
    return None


def _parse_values(text: str, name: str) -> Document:
    values, lines, line, counted = [], [], 1, 0
    start = len(text) - len(text.lstrip())
    try:
        while start < len(text):
            line, counted = line + text.count("\n", counted, start), start
            value, end = DECODER.raw_decode(text, start)
            values.append(value)
            lines.append(line)
            limits.check_limit(name, len(lines), limits.MAX_ROWS, "rows")
            start = SPACE.match(text, end).end()  # type: ignore[union-attr]
    except json.JSONDecodeError as error:
        raise UserError(f"{name}, line {error.lineno}: this is not valid JSON ({error.msg}).") from None
    return Document(name, values[0]) if len(values) == 1 else Document(name, values, lines)


def _check_structure(text: str, name: str) -> None:
    """Measure depth and size from the punctuation alone, before anything is built."""
    data = text.encode(errors="replace")
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(data.translate(None, NOT_STRUCTURE), np.uint8)
    marks = marks[~np.logical_xor.accumulate(marks == ord('"'))]
    limits.check_limit(name, int(np.count_nonzero(marks == ord(","))), limits.MAX_CELLS, "values")
    brackets = marks[marks >= ord("[")]
    limits.check_limit(name, len(brackets) // 2, limits.MAX_JSON_CONTAINERS, "lists and objects")
    depth = np.cumsum(np.where((brackets == ord("[")) | (brackets == ord("{")), 1, -1), dtype=np.int32)
    limits.check_limit(name, depth.max(initial=0), limits.MAX_NESTING, "levels of nesting")


def document_table(document: Document) -> Table:
    """A list of records, one wrapped in an object, records by id, columns, or a single record."""
    name, value = document.name, document.value
    if lines := document.lines:
        return records_table(name, value, lambda row: f"line {lines[row - 1]}")
    if not isinstance(value, Mapping):
        return records_table(name, value if isinstance(value, list) else [value], "record {}".format)
    parts = list(value.values())
    records: list[Any]
    if parts and all(isinstance(part, Mapping) for part in parts):
        if not all(str(key).isdigit() for key in parts[0]):
            keys = list(value)
            records = [{"key": key, **part} for key, part in value.items()]
            return records_table(name, records, lambda row: f"record {keys[row - 1]!r}")
        parts = [[part.get(row) for row in parts[0]] for part in parts]  # As pandas writes columns.
    lists = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], Mapping)]
    if not lists and parts and all(isinstance(part, list | tuple) for part in parts):
        if len(set(map(len, parts))) > 1:
            raise UserError(f"{name}: its columns differ in length.")
        records = [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    else:
        records = lists[0] if len(lists) == 1 and "prompt" not in value else [value]
    return records_table(name, records, "record {}".format)


def records_table(name: str, records: Sequence[Any], place: Callable[[int], str]) -> Table:
    """An object inside a record gives columns with dotted names, such as `references.first`."""
    if not any(records):
        raise UserError(f"{name} is empty.")
    if not all(issubclass(kind, Mapping) for kind in set(map(type, records))):
        row = next(row for row, record in enumerate(records, 1) if not isinstance(record, Mapping))
        raise UserError(f"{name}, {place(row)}: expected an object with named fields.")
    columns = list(_columns(name, records, ""))
    limits.check_shape(name, len(records), len(columns))
    return Table(name, columns, pl.int_range(1, len(records) + 1, eager=True), place)


def _columns(name: str, records: Sequence[Mapping[str, Any]], prefix: str) -> Iterator[tuple[str, Column]]:
    keys = dict.fromkeys(chain.from_iterable(records))
    limits.check_shape(name, len(records), len(keys))
    for key in keys:
        yield f"{prefix}{key}", partial(_text_column, records, key)
        first = next((value for record in records if (value := record.get(key)) is not None), None)
        if isinstance(first, dict) and prefix.count(".") < 2:
            inner = [value if isinstance(value := record.get(key), dict) else {} for record in records]
            yield from _columns(name, inner, f"{prefix}{key}.")


def _text_column(records: Sequence[Mapping[str, Any]], key: str) -> pl.Series:
    return text_series([record.get(key) for record in records])


def text_series(values: list[Any]) -> pl.Series:
    if not set(map(type, values)) <= {str, type(None)}:
        values = list(map(as_text, values))
    try:
        return pl.Series(values, dtype=pl.String)
    except UnicodeEncodeError:  # JSON can hold half of a surrogate pair, where text was cut short.
        return pl.Series([(value or "").encode(errors="replace").decode() for value in values])


def as_text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
