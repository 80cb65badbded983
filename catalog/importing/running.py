"""Carrying out a plan: files are decoded on every core, and saved in short transactions."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from multiprocessing.pool import ThreadPool
from typing import NamedTuple

from accounts.errors import UserError
from accounts.models import Project
from catalog.briefs import open_tasks
from catalog.clips import file_digest, keep_best, open_model, prepare_video, save_clips
from catalog.files.layouts.terms import Match
from catalog.files.prompts import Prompt
from catalog.importing.outcomes import Outcome
from catalog.importing.plans import Plan
from catalog.importing.prompts import save_prompts
from catalog.models import BestSample, Clip, Video
from catalog.revision import changing

Progress = Callable[[int, int], None]
Decoding = Callable[[str], AbstractContextManager[object]]  # Entered with a file's path while it is decoded.
Place = tuple[str, str, int]
WORKERS = min(16, os.cpu_count() or 1) + 2  # The spare ones fill the waits for the disk.
CLIPS_PER_WRITE = 200
SECONDS_PER_WRITE = 2


class Standing(NamedTuple):
    id: int
    video_id: int
    digest: str
    source: str
    file_stamp: str


class Read(NamedTuple):
    path: str
    file_stamp: str
    video: Video


def _place(match: Match) -> Place:
    return match.model, match.task, match.sample


def _standing_clips(project: Project) -> dict[Place, Standing]:
    names = dict(project.tasks.values_list("pk", "name"))
    columns = ("task", "sample", "pk", "video", "video__digest", "source", "file_stamp")
    return {
        (model.name, names.get(task, ""), sample): Standing(*rest)
        for model in project.video_models.all()
        for task, sample, *rest in model.clips.filter(replaced=False).values_list(*columns)
    }


def _batches(reads: Iterable[Read]) -> Iterator[list[Read]]:
    batch, since = [], time.monotonic()
    for read in reads:
        batch.append(read)
        if len(batch) == CLIPS_PER_WRITE or time.monotonic() - since > SECONDS_PER_WRITE:
            yield batch
            batch, since = [], time.monotonic()
    if batch:
        yield batch


class Run:
    def __init__(self, project: Project, plan: Plan, decoding: Decoding) -> None:
        self.project, self.files, self.matches = project, plan.files, plan.matching.matches
        self.outcome, self.decoding = Outcome(), decoding
        self.standing = _standing_clips(project)
        self.video_ids = {clip.digest: clip.video_id for clip in self.standing.values()}
        self.tasks = dict(project.tasks.values_list("name", "pk"))
        self.models = dict(project.video_models.values_list("name", "pk"))
        filled = set(map(_place, self.matches.values()))
        self.unclaimed = {
            (place[0], clip.source, clip.digest): clip.id
            for place, clip in self.standing.items()
            if place not in filled
        }

    def read(self, path: str) -> Read | None:
        """Runs on the pool, and so keeps away from the database."""
        try:
            file = self.files[path]
            if not file.is_file():
                raise UserError("It is a broken link, or not an ordinary file.")
            status = file.stat()
            stamp = f"{status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"
            old = self.standing.get(_place(self.matches[path]))
            digest = old.digest if old and old.file_stamp == stamp else file_digest(file)
            if known := self.video_ids.get(digest):
                return Read(path, stamp, Video(pk=known, digest=digest))
            with self.decoding(path):
                return Read(path, stamp, prepare_video(file, digest))
        except PermissionError as error:
            if error.filename != str(file):
                raise
            self.outcome.unreadable[path] = "There is no permission to read it."
        except UserError as error:
            self.outcome.unreadable[path] = str(error)
        return None

    def changed(self, reads: Iterable[Read | None], progress: Progress) -> Iterator[Read]:
        for done, read in enumerate(reads, 1):
            progress(done, len(self.matches))
            if read:
                old = self.standing.get(_place(self.matches[read.path]))
                self.outcome.unchanged += bool(same := old and old.digest == read.video.digest)
                if not (old and same and old.file_stamp == read.file_stamp):
                    yield read

    def save(self, reads: list[Read]) -> None:
        matches = [self.matches[read.path] for read in reads]
        if new := {match.task for match in matches} - self.tasks.keys():
            self.tasks |= {name: task.pk for name, task in open_tasks(self.project, sorted(new)).items()}
        for name in sorted({match.model for match in matches} - self.models.keys()):
            self.models[name] = open_model(self.project, name).pk
        clips, touched, moved = [], [], []
        for (path, stamp, video), match in zip(reads, matches, strict=True):
            old = self.standing.get(_place(match))
            if old and old.digest == video.digest:
                touched.append(Clip(pk=old.id, file_stamp=stamp))
                continue
            self.outcome.replaced += bool(old)
            self.outcome.added += not old
            self.outcome.reencoded += video.conversion.startswith("re-encoded")
            ids = {"task_id": self.tasks[match.task], "model_id": self.models[match.model]}
            clips.append(Clip(**ids, sample=match.sample, video=video, source=path, file_stamp=stamp))
            # A file that was matched to another task last time, as with a wrong index base, leaves it.
            moved.append(self.unclaimed.get((match.model, path, video.digest), 0))
        Clip.objects.bulk_update(touched, ["file_stamp"])
        if clips:
            with changing(self.project.pk):
                save_clips(self.project.pk, clips)
                Clip.objects.filter(pk__in=moved).update(replaced=True)
            self.video_ids |= {clip.video.digest: clip.video.pk for clip in clips}


def _keep_selected(project: Project, matches: list[Match]) -> None:
    counts = Counter((match.model, match.task) for match in matches)
    if selected := [match for match in matches if match.best and counts[match.model, match.task] > 1]:
        standing = _standing_clips(project)
        kept = set(BestSample.objects.filter(clip__model__project=project).values_list("clip", flat=True))
        for match in selected:
            if (clip := standing.get(_place(match))) and clip.id not in kept:
                keep_best(Clip.objects.get(pk=clip.id), counts[match.model, match.task], "the manifest")


def _prompts_in_names(project: Project, plan: Plan) -> list[Prompt]:
    """With no prompts file, a new task that is named by a sentence has that as its prompt."""
    names = {match.task for match in plan.matching.matches.values()}
    names -= set(project.tasks.values_list("name", flat=True))
    return [Prompt(name, name) for name in sorted(names) if name.count(" ") >= 2]


def run_import(
    project: Project,
    plan: Plan,
    progress: Progress = lambda done, total: None,
    decoding: Decoding = nullcontext,
) -> Outcome:
    """A run that is stopped keeps what it has saved, and the next one goes on from there."""
    with ThreadPool(WORKERS) as pool:
        tasks_changed = save_prompts(project, plan.matching.prompts or _prompts_in_names(project, plan), pool)
        run = Run(project, plan, decoding)
        run.outcome.tasks_changed = tasks_changed
        for batch in _batches(run.changed(pool.imap(run.read, sorted(run.matches)), progress)):
            run.save(batch)
    _keep_selected(project, list(run.matches.values()))
    return run.outcome
