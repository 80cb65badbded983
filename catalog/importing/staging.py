"""Uploaded files, which wait in the storage so that a worker on any machine can import them."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, groupby
from pathlib import Path
from secrets import token_hex
from typing import IO, NamedTuple

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Count, Sum
from django.utils import timezone

from accounts.errors import UserError
from catalog.importing.bundles import check_count, tidy_path, unpack
from catalog.limits import MAX_CLIP_BYTES, MAX_UNPACKED_BYTES
from catalog.models import WORKING, ClipImport, ImportState, Piece
from catalog.storage import keep, local_path

FOLDER = "uploads"


class Sent(NamedTuple):
    path: str
    content: IO[bytes]
    length: int
    offset: int
    file_size: int


class StagedFiles(Mapping[str, Path]):
    """With S3, a file is fetched only when it is asked for."""

    def __init__(self, upload: ClipImport) -> None:
        self.stored = dict(upload.pieces.order_by("path").values_list("path", "stored"))

    def __getitem__(self, path: str) -> Path:
        return local_path(self.stored[path])

    def __contains__(self, path: object) -> bool:
        return path in self.stored

    def __iter__(self) -> Iterator[str]:
        return iter(self.stored)

    def __len__(self) -> int:
        return len(self.stored)


def _is_zip(path: str) -> bool:
    return path.lower().endswith(".zip")


def _stage(upload: ClipImport, path: str, content: IO[bytes]) -> Piece:
    name = f"{FOLDER}/{upload.pk}/{token_hex(16)}"
    size = keep(content, name).stat().st_size
    return Piece(clip_import=upload, path=path, offset=0, length=size, file_size=size, stored=name)


def _save(upload: ClipImport, pieces: Sequence[Piece]) -> None:
    """A piece that is sent again takes the place of the first."""
    Piece.objects.bulk_create(
        {(piece.path, piece.offset): piece for piece in pieces}.values(),
        update_conflicts=True,
        unique_fields=["clip_import", "path", "offset"],
        update_fields=["length", "file_size", "stored"],
    )


def _check_room(upload: ClipImport, files: int, size: int) -> None:
    held = upload.pieces.aggregate(files=Count("pk"), size=Sum("length", default=0))
    check_count(held["files"] + files)
    if held["size"] + size > MAX_UNPACKED_BYTES:
        raise UserError(f"One import takes at most {MAX_UNPACKED_BYTES // 2**30} GB. Import it in parts.")


def _reopen(upload: ClipImport) -> None:
    resting = ClipImport.objects.exclude(state__in=WORKING)
    if not resting.filter(pk=upload.pk).update(state=ImportState.RECEIVING, last_active=timezone.now()):
        raise UserError("This import is running. Add files when it has ended.")


def receive(upload: ClipImport, sent: Sequence[Sent]) -> None:
    for piece in sent:
        limit = settings.MAX_UPLOAD_BYTES if _is_zip(piece.path) else MAX_CLIP_BYTES
        if piece.file_size > limit:
            raise UserError(f"{piece.path} is larger than the limit of {limit // 2**30} GB.")
        if piece.offset + piece.length > piece.file_size:
            raise UserError(f"A piece of {piece.path} ends past the size given for the file.")
    _check_room(upload, len(sent), sum(piece.length for piece in sent))
    pieces = []
    for piece in sent:
        if path := tidy_path(piece.path):
            pieces.append(staged := _stage(upload, path, piece.content))
            staged.offset, staged.file_size = piece.offset, piece.file_size
    with transaction.atomic():
        _reopen(upload)
        _save(upload, pieces)


def _by_file(upload: ClipImport) -> list[list[Piece]]:
    return [
        list(own) for _, own in groupby(upload.pieces.order_by("path", "offset"), lambda piece: piece.path)
    ]


def check_whole(upload: ClipImport) -> None:
    if not (files := _by_file(upload)):
        raise UserError("No files have arrived.")
    for pieces in files:
        ends = list(accumulate((piece.length for piece in pieces), initial=0))
        if ends != [*(piece.offset for piece in pieces), pieces[0].file_size]:
            raise UserError(f"Only part of {pieces[0].path} has arrived. Upload it again.")


def _swap(upload: ClipImport, old: list[Piece], new: list[Piece]) -> None:
    with transaction.atomic():
        Piece.objects.filter(pk__in=[piece.pk for piece in old]).delete()
        _save(upload, new)
    for piece in old:
        _remove(piece.stored)


def _unzip(upload: ClipImport, archive: Piece, prefix: str, tick: Callable[[], None]) -> None:
    unpacked = []

    def stage(path: str, content: IO[bytes]) -> None:
        tick()
        if not _is_zip(path):
            unpacked.append(_stage(upload, tidy_path(f"{prefix}/{path}"), content))

    try:
        unpack(local_path(archive.stored), archive.path, stage)
        _check_room(upload, len(unpacked), sum(piece.length for piece in unpacked) - archive.length)
    except UserError:
        _swap(upload, [archive], [])
        raise
    _swap(upload, [archive], unpacked)


def assemble(upload: ClipImport, tick: Callable[[], None]) -> None:
    """Leaves one whole piece for each file, with zips unpacked."""
    for pieces in _by_file(upload):
        if len(pieces) > 1:
            with tempfile.TemporaryFile(dir=settings.HOME / "tmp") as joined:
                for piece in pieces:
                    tick()
                    with local_path(piece.stored).open("rb") as part:
                        shutil.copyfileobj(part, joined)
                joined.seek(0)
                _swap(upload, pieces, [_stage(upload, pieces[0].path, joined)])
    archives = list(upload.pieces.filter(path__iendswith=".zip"))
    for archive in archives:
        # Several zips are most often one for each model, so each keeps its name as a folder.
        _unzip(
            upload, archive, archive.path[:-4] if len(archives) > 1 else archive.path.rpartition("/")[0], tick
        )


def _remove(name: str) -> None:
    default_storage.delete(name)
    Path(settings.MEDIA_ROOT, name).unlink(missing_ok=True)


def remove_staged(import_id: int) -> None:
    Piece.objects.filter(clip_import=import_id).delete()
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(f"{FOLDER}/{import_id}")[1]:
            _remove(f"{FOLDER}/{import_id}/{name}")
    shutil.rmtree(Path(settings.MEDIA_ROOT, FOLDER, str(import_id)), ignore_errors=True)


def staged_import_ids() -> set[int]:
    with suppress(FileNotFoundError):
        return {int(name) for name in default_storage.listdir(FOLDER)[0] if name.isdecimal()}
    return set()
