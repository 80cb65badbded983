import json
import os
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from accounts.errors import UserError
from catalog.storage import local_path
from vidjury.backup.databases import dump_database
from vidjury.backup.files import LASTING, REPORTS, named_in, stored_names
from vidjury.version import __version__

FORMAT = 1
MANIFEST, DATABASE, SECRET, FILES = "manifest.json", "database.sqlite3", "secret", "files/"


@dataclass(frozen=True)
class Written:
    files: int
    missing: list[str]  # Clips, frames and source videos that the database names and the storage lacks.
    reports_gone: int  # Deleted since the dump, or earlier. They can be built again.


def back_up(
    path: Path, *, with_files: bool = True, progress: Callable[[int, int], None] | None = None
) -> Written:
    """A missing file does not stop it, since the votes need their backup all the more."""
    if path.exists():
        raise UserError(f"{path} exists already, and a backup never overwrites a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        dump, partial = Path(folder, DATABASE), Path(folder, "partial")
        dump_database(dump)
        needed, reports = (named_in(dump, kind) if with_files else set() for kind in (LASTING, REPORTS))
        names, gone = sorted({*stored_names(), *needed, *reports}) if with_files else [], set()
        partial.touch(mode=0o600)
        with partial.open("wb") as target:
            with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
                manifest = {"format": FORMAT, "vidjury": __version__, "with_files": with_files}
                archive.writestr(MANIFEST, json.dumps(manifest))
                archive.write(dump, DATABASE, zipfile.ZIP_DEFLATED, compresslevel=1)
                if (settings.HOME / SECRET).exists():
                    archive.write(settings.HOME / SECRET, SECRET)
                for done, name in enumerate(names, 1):
                    try:
                        archive.write(local_path(name), FILES + name)
                    except FileNotFoundError:
                        gone.add(name)
                    if progress:
                        progress(done, len(names))
            target.flush()
            os.fsync(target.fileno())
        partial.replace(path)
    return Written(len(names) - len(gone), sorted(gone & needed), len(gone & reports))


def back_up_before(event: str) -> Path:
    """The database alone, since nothing ever removes a clip or a frame from the data folder."""
    path: Path = settings.HOME / "backups" / f"{timezone.now():%Y%m%d-%H%M%S-%f}-before-{event}.zip"
    back_up(path, with_files=False)
    return path
