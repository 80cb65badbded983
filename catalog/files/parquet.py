"""Parquet files. polars does not tell how large one unpacks to, so the footer is read here first.

The footer is a FileMetaData struct of parquet.thrift, in Thrift's compact protocol.
"""

import io
from typing import Any

import polars as pl

from accounts.errors import UserError
from catalog.files import limits
from catalog.files.frames import POLARS_ERRORS, frame_table
from catalog.files.table import Table

MAX_FOOTER_BYTES = 2**23
TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT = range(1, 13)
# Field numbers: of the file, of a schema element, of a row group, and of a column chunk and its metadata.
SCHEMA, ROW_GROUPS, CHILDREN, CHUNKS, METADATA, VALUES, UNPACKED_SIZE = 2, 4, 5, 1, 3, 5, 6


def read_parquet(data: bytes, name: str) -> Table:
    try:
        _check_footer(data, name)
        return frame_table(pl.scan_parquet(io.BytesIO(data)), name)
    except (LookupError, TypeError, AttributeError, RecursionError, OverflowError, *POLARS_ERRORS):
        raise UserError(f"{name} is a Parquet file that is cut short or damaged.") from None


def _check_footer(data: bytes, name: str) -> None:
    if not data.endswith(b"PAR1"):
        raise LookupError
    length = int.from_bytes(data[-8:-4], "little")
    limits.check_limit(name, length, MAX_FOOTER_BYTES, "bytes of Parquet metadata")
    footer = _value(io.BytesIO(data[-8 - length : -8]), STRUCT)
    chunks = [chunk[METADATA] for group in footer[ROW_GROUPS] for chunk in group[CHUNKS]]
    size = sum(chunk[UNPACKED_SIZE] for chunk in chunks)
    limits.check_limit(name, size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked")
    limits.check_limit(name, sum(chunk[VALUES] for chunk in chunks), limits.MAX_CELLS, "cells")
    unseen = [1]
    for element in footer[SCHEMA]:
        unseen[-1] -= 1
        unseen.append(element.get(CHILDREN, 0))
        limits.check_limit(name, len(unseen), limits.MAX_NESTING, "levels of nesting")
        while len(unseen) > 1 and unseen[-1] <= 0:
            unseen.pop()


def _value(stream: io.BytesIO, kind: int) -> Any:
    if kind == STRUCT:
        fields, number = {}, 0
        while head := stream.read(1)[0]:
            number = number + (head >> 4) if head >> 4 else _value(stream, I16)
            fields[number] = None if head & 15 in (TRUE, FALSE) else _value(stream, head & 15)
        return fields
    if kind in (LIST, SET):
        head = stream.read(1)[0]
        return [_value(stream, head & 15) for _ in range(head >> 4 if head >> 4 < 15 else _varint(stream))]
    if kind in (I16, I32, I64):
        zigzag = _varint(stream)
        return (zigzag >> 1) ^ -(zigzag & 1)
    if kind == BINARY:
        return stream.read(_varint(stream))
    return stream.read({TRUE: 1, FALSE: 1, BYTE: 1, DOUBLE: 8}[kind])[0]


def _varint(stream: io.BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            return number
    raise OverflowError
