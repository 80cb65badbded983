"""Everything is read and checked first, and then written in one transaction."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, TypeVar

from django.conf import settings
from pydantic import ValidationError

from accounts.errors import UserError
from accounts.models import Project
from catalog.briefs import brief_fields, open_tasks, plain_text, save_task
from catalog.clips import file_digest, open_model, prepare_video, save_clips
from catalog.files.names import name_key
from catalog.importing.bundles import unpack
from catalog.models import Clip, Task, Video
from catalog.pictures import store_picture
from catalog.revision import changing
from catalog.storage import store
from curation.bundles.manifest import MANIFEST, Manifest, TaskEntry
from curation.models import Setup

MOST_MANIFEST_BYTES = 256 * 2**20
T = TypeVar("T")


def _unpacked(path: Path, name: str, folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}

    def keep(entry: str, content: IO[bytes]) -> None:
        with files.setdefault(entry, folder / str(len(files))).open("wb") as target:
            shutil.copyfileobj(content, target)

    unpack(path, name, keep)
    # A bundle that was unpacked and zipped again lies in a folder.
    top = min((entry for entry in files if entry.rpartition("/")[2] == MANIFEST), key=len, default=None)
    if top is None:
        raise UserError(f"{name} is not a benchmark bundle: it holds no {MANIFEST}.")
    return {entry.removeprefix(top.removesuffix(MANIFEST)): file for entry, file in files.items()}


def _manifest(path: Path) -> Manifest:
    if path.stat().st_size > MOST_MANIFEST_BYTES:
        raise UserError(f"{MANIFEST} is larger than the limit of {MOST_MANIFEST_BYTES // 2**20} MB.")
    try:
        manifest = Manifest.model_validate_json(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UserError(f"{MANIFEST} is not UTF-8 text.") from error
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(
            f"{MANIFEST}, {'.'.join(map(str, first['loc'])) or 'at its top'}: {first['msg']}"
        ) from error
    names = set()
    for task in manifest.tasks:
        places = {(name_key(clip.model), clip.sample) for clip in task.clips}
        if name_key(task.name) in names or len(places) < len(task.clips):
            raise UserError(f"{MANIFEST} lists the task {task.name!r}, or one of its clips, twice.")
        names.add(name_key(task.name))
    return manifest


def _read_all(files: dict[str, Path], names: Iterable[str], read: Callable[[Path], T]) -> dict[str, T]:
    def one(name: str) -> tuple[str, T]:
        if name not in files:
            raise UserError(f"{MANIFEST} names {name!r}, which is not in the bundle.")
        try:
            return name, read(files[name])
        except UserError as error:
            raise UserError(f"{name}: {error}") from error

    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as helpers:
        return dict(helpers.map(one, sorted(set(names) - {""})))


def _frame(path: Path) -> str:
    """Checked as any picture is, but kept byte for byte, so that no trip through a bundle changes it."""
    suffix = Path(store_picture(path)).suffix
    with path.open("rb") as file:
        start = file.read(2)
    return (
        store(path, suffix)
        if start == {".jpg": b"\xff\xd8", ".png": b"\x89P"}[suffix]
        else store_picture(path)
    )


def _write(task: Task, entry: TaskEntry, frames: dict[str, str], videos: dict[str, Video]) -> None:
    project, brief = task.project, {"prompt": plain_text(entry.prompt), "rubric": plain_text(entry.rubric)}
    brief |= {
        "first_frame": frames.get(entry.first_frame, ""),
        "last_frame": frames.get(entry.last_frame, ""),
    }
    conflict = "Import the bundle into a new project."
    if any(text and text != brief[field] for field, text in brief_fields(task.brief).items()):
        raise UserError(f"The project has another task named {task.name!r}. {conflict}")
    tags = entry.tags | task.tags
    save_task(project, task.name, type=entry.type, tags=tags, written_by=entry.written_by, **brief)
    if entry.setup:
        Setup.objects.get_or_create(task=task, defaults=dict(entry.setup))
    standing = {clip.place: clip for clip in task.clips.filter(replaced=False).select_related("video")}
    new = []
    for each in entry.clips:
        model, video = open_model(project, each.model), videos[each.file]
        clip = Clip(task=task, model=model, sample=each.sample, video=video, source=each.source)
        if clip.place not in standing:
            new.append((clip, each))
        elif standing[clip.place].video.digest != video.digest:
            raise UserError(f"The project has another clip of {model.name!r} on {task.name!r}. {conflict}")
    for clip, (_, each) in zip(save_clips(project.pk, [clip for clip, _ in new]), new, strict=True):
        if each.exclusion:
            clip.exclusions.create(**dict(each.exclusion))
        if each.best:
            clip.kept.create(**dict(each.best))


def import_bundle(project: Project, path: Path, name: str) -> Manifest:
    """Nothing that the project has is replaced, and the same bundle again changes nothing."""
    with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp") as folder:
        files = _unpacked(path, name, Path(folder))
        manifest = _manifest(files[MANIFEST])
        ends = (frame for task in manifest.tasks for frame in (task.first_frame, task.last_frame))
        frames = _read_all(files, ends, _frame)
        clips = [clip.file or "(no file)" for task in manifest.tasks for clip in task.clips]
        digests = _read_all(files, clips, file_digest)
        known = Video.objects.in_bulk(list(digests.values()), field_name="digest")
        unknown = [clip for clip in clips if digests[clip] not in known]
        videos = _read_all(files, unknown, lambda file: prepare_video(file, file_digest(file)))
        videos |= {clip: known[digest] for clip, digest in digests.items() if digest in known}
    with changing(project.pk):
        tasks = open_tasks(project, [task.name for task in manifest.tasks])
        for entry in manifest.tasks:
            _write(tasks[entry.name], entry, frames, videos)
    return manifest
