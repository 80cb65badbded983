"""Importing what a command names on the user's own machine."""

import shutil
import tempfile
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal

from django.conf import settings

from accounts.errors import UserError
from catalog.importing.bundles import Files, folder_files, likely_prompts, tables_in, unpack

FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")


@contextmanager
def open_source(source: Path) -> Iterator[Files]:
    """The files of a folder or a zip."""
    if source.is_dir():
        yield folder_files(source)
        return
    if not source.is_file() or source.suffix.lower() != ".zip":
        raise UserError(f"{source} is not a folder or a zip.")
    files: dict[str, Path] = {}
    with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp") as folder:

        def keep(name: str, content: IO[bytes]) -> None:
            with files.setdefault(name, Path(folder, str(len(files)))).open("wb") as target:
                shutil.copyfileobj(content, target)

        unpack(source, str(source), keep)
        yield files


def prompt_tables(named: Sequence[Path], files: Files) -> dict[str, Path]:
    """The files that were named, or are in a folder that was named, or else those among the clips."""
    if not named:
        return {name: files[name] for name in likely_prompts(files)}
    tables: dict[str, Path] = {}
    for path in named:
        if path.is_dir():
            inside = folder_files(path)
            if not (found := tables_in(inside)):
                raise UserError(f"{path} holds no files of prompts.")
            tables |= {str(inside[name]): inside[name] for name in found}
        else:
            tables[str(path)] = path
    return tables


def picture_beside(table: Path, written: str) -> Path | None:
    """RAVEN's task files give paths from the top of the release, a folder or two above them."""
    folders = table.absolute().parents[: 3 if table.suffix == ".json" else 1]
    paths = (
        folder / unicodedata.normalize(form, written.replace("\\", "/"))
        for folder in folders
        for form in FORMS
    )
    return next((path for path in paths if path.is_file()), None)
