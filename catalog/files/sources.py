"""From a path or an open file to its bytes, and from bytes to text."""

import os
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

from accounts.errors import UserError
from catalog.files import limits

# A path, an open file, rows, or a pandas or polars DataFrame.
Source = str | os.PathLike[str] | IO[bytes] | Iterable[Any] | Mapping[str, Any]

# What editors and spreadsheets save. A longer list makes short Western files look like something else.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "gb18030"]
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


def source_path(source: object) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None


def source_name(source: object) -> str:
    return str(
        source_path(source) or (getattr(source, "read", None) and getattr(source, "name", "")) or "The table"
    )


def read_bytes(source: Any, name: str) -> bytes:
    """The libraries get bytes and never the path, so none of them can take it for a glob or a URL."""
    if path := source_path(source):
        try:
            limits.check_limit(name, path.stat().st_size, limits.MAX_BYTES, "bytes")
            with path.open("rb") as file:
                return read_bytes(file, name)
        except OSError as error:
            raise UserError(f"{name} cannot be read: {error.strerror}.") from None
    chunks, size = [], 0
    while chunk := source.read(2**24):
        size += len(chunk)
        limits.check_limit(name, size, limits.MAX_BYTES, "bytes")
        chunks.append(chunk.encode() if isinstance(chunk, str) else chunk)
    return b"".join(chunks)


def decode(data: bytes, name: str) -> str:
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    # Matches come best first, but a table of short names can score better as garbled text than as UTF-8.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in (text := str(match)):
        raise UserError(
            f"{name} is not a table that can be read: it holds NUL or other bytes that are not text. "
            "Save it as CSV in UTF-8, or as xlsx."
        )
    return text.removeprefix("\ufeff")
