import json
import os
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from accounts.errors import UserError
from catalog.storage import local_path
from vidjury.backup.databases import dump_database
from vidjury.version import __version__

FORMAT = 1
MANIFEST, DATABASE, SECRET, FILES = "manifest.json", "database.sqlite3", "secret", "files/"


def _stored_names() -> Iterator[str]:
    for folder in default_storage.listdir("")[0]:
        if len(folder) == 2:  # The start of a digest; anything else there can be made again.
            yield from (f"{folder}/{name}" for name in default_storage.listdir(folder)[1])


def back_up(
    path: Path, *, with_files: bool = True, progress: Callable[[int, int], None] | None = None
) -> int:
    """Writes the backup, and gives the number of stored files in it."""
    if path.exists():
        raise UserError(f"{path} exists already, and a backup never overwrites a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        dump, partial = Path(folder, DATABASE), Path(folder, "partial")
        dump_database(dump)
        # Listed after the dump: clips are never removed, so all that it names are among them.
        names = sorted(_stored_names()) if with_files else []
        partial.touch(mode=0o600)
        with partial.open("wb") as target:
            with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
                manifest = {"format": FORMAT, "vidjury": __version__, "with_files": with_files}
                archive.writestr(MANIFEST, json.dumps(manifest))
                archive.write(dump, DATABASE, zipfile.ZIP_DEFLATED, compresslevel=1)
                if (settings.HOME / SECRET).exists():
                    archive.write(settings.HOME / SECRET, SECRET)
                for done, name in enumerate(names, 1):
                    with suppress(FileNotFoundError):  # An old report, removed since the listing.
                        archive.write(local_path(name), FILES + name)
                    if progress:
                        progress(done, len(names))
            target.flush()
            os.fsync(target.fileno())
        partial.replace(path)
    return len(names)


def back_up_before(event: str) -> Path:
    """The database alone, since nothing ever removes a clip or a frame from the data folder."""
    path: Path = settings.HOME / "backups" / f"{timezone.now():%Y%m%d-%H%M%S-%f}-before-{event}.zip"
    back_up(path, with_files=False)
    return path
