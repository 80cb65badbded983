"""Files that come through a page or the API."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile

from accounts.models import Project
from curation.bundles.importing import import_bundle
from curation.bundles.manifest import Manifest
from curation.models import Source
from curation.sources import add_source


@contextmanager
def _on_disk(upload: UploadedFile) -> Iterator[Path]:
    if isinstance(upload, TemporaryUploadedFile):
        yield Path(upload.temporary_file_path())
    else:
        with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp") as folder:
            (path := Path(folder, "upload")).write_bytes(upload.read())
            yield path


def upload_source(project: Project, file: UploadedFile, origin: str, licence: str) -> Source:
    with _on_disk(file) as path:
        return add_source(project, path, file.name or "", origin, licence)


def upload_bundle(project: Project, file: UploadedFile) -> Manifest:
    with _on_disk(file) as path:
        return import_bundle(project, path, file.name or "")
