"""What an import would do. Making a plan writes nothing."""

import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath

from accounts.errors import UserError
from accounts.models import Project
from catalog.files.layouts.manifests import PathEnds, read_manifest
from catalog.files.layouts.matching import Held, Matching, is_video, match_files
from catalog.files.layouts.terms import Choices
from catalog.files.names import name_key
from catalog.files.prompts import Prompt, read_prompts
from catalog.importing.bundles import Files
from catalog.names import by_name

FindPicture = Callable[[str, str], Path | None]  # From a prompts file's name and a path written in it.


@dataclass(frozen=True)
class Plan:
    files: Files
    matching: Matching  # Under the names that the project knows, with reference frames as local paths.
    absent: list[str]  # Listed in the manifest, but not among the files.

    @property
    def is_futile(self) -> bool:
        """There are videos, and none of them would go in."""
        return bool(self.matching.unmatched) and not self.matching.matches


def pictures_among(files: Files) -> FindPicture:
    """For uploads and zips, where a prompts file can name only what came with it."""
    ends = cache(lambda: PathEnds(files))

    def find(table: str, written: str) -> Path | None:
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(table), written.replace("\\", "/")))
        name = beside if beside in files else ends().find(written)
        return files[name] if name else None

    return find


def _read(name: str, path: Path, find: FindPicture, columns: Mapping[str, str]) -> list[Prompt]:
    def located(prompt: Prompt, written: str) -> str:
        if not written:
            return ""
        if not (picture := find(name, written)):
            raise UserError(f"{prompt.place}: the reference frame {written} was not found.")
        return str(picture)

    return [
        replace(
            prompt,
            first_frame=located(prompt, prompt.first_frame),
            last_frame=located(prompt, prompt.last_frame),
        )
        for prompt in read_prompts(path, columns=columns, name=name)
    ]


def _read_all(tables: Files, find: FindPicture, columns: Mapping[str, str]) -> list[Prompt]:
    """Of several lists without ids, each is a category."""
    prompts, places = [], dict[str, Prompt]()
    for name, path in tables.items():
        for prompt in _read(name, path, find, columns):
            if len(tables) > 1 and not prompt.task:
                prompt = replace(prompt, tags=prompt.tags | {"category": PurePosixPath(name).stem})
            earlier = places.setdefault(name_key(prompt.task), prompt)
            if prompt.task and earlier.prompt != prompt.prompt:
                raise UserError(
                    f"{prompt.place}: the task {prompt.task!r} has another prompt in {earlier.place}."
                )
            prompts.append(prompt)
    return prompts


def _held(project: Project) -> Held:
    rows = list(project.tasks.select_related("brief").order_by("pk"))
    tasks = [
        Prompt(name, task.brief.prompt if task.brief and name == task.name else "", tags=task.tags)
        for task in rows
        for name in filter(None, (task.name, task.imported_as))
    ]
    return Held(
        tasks,
        {key: task.name for key, task in by_name(rows).items()},
        {key: model.name for key, model in by_name(project.video_models.all()).items()},
    )


def make_plan(
    project: Project,
    files: Files,
    choices: Choices,
    tables: Files,
    find_picture: FindPicture,
    *,
    manifest: tuple[str, Path] | None = None,
    columns: Mapping[str, str] | None = None,
) -> Plan:
    prompts = _read_all(tables, find_picture, columns or {})
    references = {frame for prompt in prompts for frame in (prompt.first_frame, prompt.last_frame)}
    videos = [name for name in files if is_video(name)]
    videos = [
        name for name in videos if not (name.lower().endswith(".webp") and str(files[name]) in references)
    ]
    if not videos and not prompts:
        raise UserError("There are no video files and no prompts to import.")
    listed, absent = read_manifest(manifest[1], manifest[0], set(videos)) if manifest else (None, [])
    return Plan(files, match_files(videos, prompts, choices, _held(project), listed), absent)
