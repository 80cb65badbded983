import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.db import DatabaseError

from accounts.errors import UserError
from accounts.models import Project, User
from catalog.storage import store
from judging.models import Judge
from reports.models import Build
from vidjury.backup.databases import load_database, upgrade_dump
from vidjury.backup.writing import DATABASE, FILES, FORMAT, MANIFEST, SECRET, back_up_before

MAX_MANIFEST_BYTES = 10_000


@dataclass(frozen=True)
class Restored:
    projects: int
    files: int | None  # None from an automatic backup, which holds the database alone.
    earlier_data: Path | None


def restore(path: Path, *, replace: bool, progress: Callable[[int, int], None]) -> Restored:
    in_use = any(model.objects.exists() for model in (Project, User, Judge))
    if in_use and not replace:
        raise UserError(
            f"{settings.HOME} already holds data, and nothing was changed. Restore into an empty "
            "VIDJURY_HOME, or pass --replace, which backs up what is here first."
        )
    with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp") as name:
        folder = Path(name)
        try:
            files = _unpack(path, folder, progress)
        except (zipfile.BadZipFile, zlib.error, KeyError, json.JSONDecodeError, DatabaseError) as error:
            raise UserError(
                f"{path} is not a whole VidJury backup ({error}). Nothing was changed."
            ) from error
        earlier = back_up_before("restore") if in_use else None
        load_database(folder / DATABASE)
        if (folder / SECRET).exists():  # Annotators' links are signed with it.
            (folder / SECRET).chmod(0o600)
            (folder / SECRET).replace(settings.HOME / SECRET)
    return Restored(Project.objects.count(), files, earlier)


def _unpack(path: Path, folder: Path, progress: Callable[[int, int], None]) -> int | None:
    """Stores the files, and leaves the secret and the database, in today's schema, in the folder."""
    with zipfile.ZipFile(path) as archive:
        with archive.open(MANIFEST) as entry:
            manifest = json.loads(entry.read(MAX_MANIFEST_BYTES))
        if manifest["format"] != FORMAT:
            raise UserError(f"{path} was written by a newer VidJury. Upgrade VidJury to open it.")
        if (size := sum(entry.file_size for entry in archive.infolist())) > shutil.disk_usage(folder).free:
            raise UserError(f"{path} unpacks to {size:,} bytes, which is more than the disk has free.")
        archive.extract(DATABASE, folder)
        upgrade_dump(folder / DATABASE, str(path))
        if SECRET in archive.namelist():
            archive.extract(SECRET, folder)
        names = [name for name in archive.namelist() if name.startswith(FILES)]
        for done, name in enumerate(names, 1):
            # Stored by content, so an entry's name never decides where anything is written.
            unpacked = Path(archive.extract(name, folder))
            within = Build.FOLDER if name.startswith(f"{FILES}{Build.FOLDER}/") else ""
            if FILES + store(unpacked, "".join(PurePosixPath(name).suffixes), within) != name:
                raise zipfile.BadZipFile(f"{name} does not match its digest")
            unpacked.unlink()
            progress(done, len(names))
    return len(names) if manifest["with_files"] else None
