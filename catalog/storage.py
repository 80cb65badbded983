"""Files addressed by their content. With S3, the data folder keeps a copy of those that it has used."""

import hashlib
import io
import os
import shutil
import tempfile
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage


def write_whole(source: IO[bytes], path: Path) -> None:
    """A crash must not leave half a file under the name of the whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        partial = Path(folder, "partial")
        with partial.open("wb") as target:
            shutil.copyfileobj(source, target)
            target.flush()
            os.fsync(target.fileno())
        partial.replace(path)


def keep(source: IO[bytes], name: str) -> Path:
    """Keeps the content under a name that stands for nothing else."""
    path = Path(settings.MEDIA_ROOT, name)
    if not path.exists():
        write_whole(source, path)
    if not default_storage.exists(name):
        with path.open("rb") as file:
            default_storage.save(name, File(file))
    return path


def store(content: Path | bytes, suffix: str, folder: str = "") -> str:
    """Keeps the content, and gives the name that it is kept under. What may be deleted gets a `folder`."""
    with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as source:
        digest = hashlib.file_digest(source, "sha256").hexdigest()
        source.seek(0)
        keep(source, name := f"{folder or digest[:2]}/{digest}{suffix}")
    return name


def local_path(name: str) -> Path:
    path = Path(settings.MEDIA_ROOT, name)
    if not path.exists():
        with default_storage.open(name) as source:
            write_whole(source, path)
    return path
