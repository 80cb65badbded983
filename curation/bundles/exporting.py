import zipfile
from pathlib import PurePosixPath
from typing import IO, Any

from accounts.errors import UserError
from accounts.models import Project
from catalog.briefs import brief_fields
from catalog.models import BestSample, Task
from catalog.names import model_names
from catalog.storage import local_path
from curation.bundles.manifest import MANIFEST, Manifest, TaskEntry


def _named(files: dict[str, str], folder: str, stored: str) -> str:
    return stored and files.setdefault(stored, f"{folder}/{PurePosixPath(stored).name}")


def _clips(task: Task, models: dict[int, str], files: dict[str, str]) -> list[dict[str, Any]]:
    clips = task.clips.filter(replaced=False, model__in=models).select_related("video", "model")
    clips = clips.defer("video__frame_times").prefetch_related("exclusions", "kept")
    entries: dict[tuple[str, int], dict[str, Any]] = {}
    kept: dict[int, tuple[dict[str, Any], BestSample]] = {}
    for clip in sorted(clips, key=lambda clip: (bool(clip.model.merged_into_id), clip.model_id, clip.sample)):
        model, sample = models[clip.model_id], clip.sample
        while (model, sample) in entries:  # A merged model's samples follow those of its target.
            sample += 1
        entry = entries[model, sample] = {"model": model, "sample": sample, "source": clip.source}
        entry["file"] = _named(files, "clips", clip.video.original)
        entry["exclusion"] = max(clip.exclusions.all(), key=lambda each: each.pk, default=None)
        kept |= {choice.pk: (entry, choice) for choice in clip.kept.all()}
    for entry, choice in {kept[pk][0]["model"]: kept[pk] for pk in sorted(kept)}.values():
        entry["best"] = choice
    return list(entries.values())


def export_bundle(project: Project, target: IO[bytes], *, with_clips: bool = True) -> Manifest:
    """Hidden tasks and models are left out. The rubrics are in it, so it is not for a generator's eyes."""
    models = model_names(project, hidden=False) if with_clips else {}
    files: dict[str, str] = {}
    entries = []
    for task in project.tasks.filter(hidden=False).select_related("brief", "setup").order_by("pk"):
        entry: dict[str, Any] = brief_fields(task.brief)
        entry |= {end: _named(files, "frames", entry[end]) for end in ("first_frame", "last_frame")}
        entry |= {"name": task.name, "type": task.type, "tags": task.tags}
        entry |= {"written_by": getattr(task.brief, "written_by", ""), "setup": getattr(task, "setup", None)}
        entry["clips"] = _clips(task, models, files)
        entries.append(TaskEntry.model_validate(entry, from_attributes=True))
    if not entries:
        raise UserError("The catalog has no tasks to export. Accept some candidates first.")
    manifest = Manifest(format=1, tasks=entries)
    with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
        archive.writestr(
            MANIFEST, manifest.model_dump_json(indent=1, exclude_none=True), zipfile.ZIP_DEFLATED
        )
        for stored, name in files.items():
            archive.write(local_path(stored), name)
    return manifest
