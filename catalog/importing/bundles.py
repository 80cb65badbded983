"""The files of one import, each under a name that is only ever looked up and never opened as a path."""

import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from accounts.errors import UserError
from catalog.files.layouts.terms import VIDEO_SUFFIXES
from catalog.limits import MAX_CLIP_BYTES, MAX_FILES, MAX_PATH_LENGTH, MAX_UNPACKED_BYTES, MAX_ZIP_RATIO

Files = Mapping[str, Path]
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet", ".txt")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".avif")
USEFUL_SUFFIXES = (*VIDEO_SUFFIXES, *TABLE_SUFFIXES, *PICTURE_SUFFIXES, ".zip")
SMALL_ZIP_BYTES = 64 * 2**20  # Prompts do compress well, so the ratio counts only above this.
UTF8_NAMES = 0x800
PROMPTS_FILE = re.compile(r"([^/]+/)?(prompt[^/]*|[^/]*full_info\.json)", re.IGNORECASE)
PROMPTS_FOLDER = re.compile(r"([^/]+/)?(prompts/[^/]+|tasks/.+\.json)", re.IGNORECASE)


def tidy_path(path: str) -> str:
    """The same name from every system. It is "" for what systems and tools leave lying around."""
    text = path.encode(errors="replace").decode().replace("\\", "/").replace("\0", "")
    parts = [part for part in unicodedata.normalize("NFC", text).split("/") if part not in ("", ".", "..")]
    if len(path) > MAX_PATH_LENGTH:
        raise UserError(f"The path {text[:80]}… is longer than the limit of {MAX_PATH_LENGTH:,} characters.")
    return (
        ""
        if any((part.startswith(".") and part[:3] != "...") or part == "__MACOSX" for part in parts)
        else "/".join(parts)
    )


def check_count(files: int) -> None:
    if files > MAX_FILES:
        raise UserError(f"One import takes at most {MAX_FILES:,} files. Import them in parts.")


def _walk(folder: Path, prefix: str, above: frozenset[Path]) -> Iterator[tuple[str, Path]]:
    if (real := folder.resolve()) in above or any(parent.is_relative_to(real) for parent in above):
        return  # A link back up.
    with os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        if name := tidy_path(entry.name):
            if entry.is_dir():
                yield from _walk(Path(entry.path), f"{prefix}{name}/", above | {real})
            else:
                yield prefix + name, Path(entry.path)


def folder_files(folder: Path) -> dict[str, Path]:
    """For a folder that the user of a command names. Links are followed, as model hubs' caches need."""
    files = {}
    for name, path in _walk(folder, "", frozenset()):
        files[name] = path
        check_count(len(files))
    return files


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise UserError(f"{name} cannot be unpacked: it is damaged, cut short or has a password.") from error


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so."""
    if not entry.flag_bits & UTF8_NAMES:
        with suppress(UnicodeError):
            return tidy_path(entry.filename.encode("cp437").decode())
    return tidy_path(entry.filename)


def _check_sizes(entries: list[zipfile.ZipInfo], name: str, packed: int) -> None:
    """zipfile never gives more than an entry's stated size, so the stated sizes are the ones to check."""
    check_count(len(entries))
    total = sum(entry.file_size for entry in entries)
    if total > min(MAX_UNPACKED_BYTES, max(SMALL_ZIP_BYTES, MAX_ZIP_RATIO * packed)):
        raise UserError(
            f"{name} unpacks to {total:,} bytes. The limit is {MAX_UNPACKED_BYTES // 2**30} GB, "
            f"and {MAX_ZIP_RATIO} times the size of the zip."
        )
    for entry in entries:
        if entry.file_size > MAX_CLIP_BYTES:
            raise UserError(f"In {name}, {entry.filename} is past the limit of {MAX_CLIP_BYTES // 2**30} GB.")
        # The other methods unpack a whole block in memory, however large it turns out.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UserError(f"{name} uses an unusual compression method. Zip it again with the default one.")


def unpack(archive: Path, name: str, keep: Callable[[str, IO[bytes]], None]) -> None:
    """Hands each file of a zip to `keep`, which chooses where it goes. Links are left out."""
    with _readable(name), zipfile.ZipFile(archive) as opened:
        entries = [
            e for e in opened.infolist() if e.filename[-1:] != "/" and not stat.S_ISLNK(e.external_attr >> 16)
        ]
        _check_sizes(entries, name, archive.stat().st_size)
        for entry in entries:
            if path := _entry_name(entry):
                with opened.open(entry) as content:
                    keep(path, content)


def tables_in(names: Collection[str]) -> list[str]:
    return sorted(
        (name for name in names if name.lower().endswith(TABLE_SUFFIXES)),
        key=lambda name: (name.count("/"), name),
    )


def likely_prompts(names: Collection[str]) -> list[str]:
    """The highest file named like `prompts.csv`, or else a `prompts` folder, or RAVEN's `tasks` folder."""
    tables = tables_in(names)
    named = [name for name in tables if PROMPTS_FILE.fullmatch(name)]
    highest = [name for name in named if name.count("/") == named[0].count("/")]
    foldered = [name for name in tables if PROMPTS_FOLDER.fullmatch(name)]
    return highest if len(highest) == 1 and highest[0] not in foldered else foldered
