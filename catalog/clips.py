"""Adding clips, and decisions about them."""

import errno
import hashlib
import tempfile
from collections.abc import Sequence
from pathlib import Path

import av
from django.conf import settings
from django.db.models import Q

from accounts.errors import UserError
from accounts.models import Project
from accounts.names import clean_name
from catalog.briefs import plain_text
from catalog.files.names import name_key
from catalog.limits import MAX_CLIP_BYTES
from catalog.models import BestSample, Clip, Exclusion, Task, Video, VideoModel
from catalog.names import by_name
from catalog.pictures import frame_jpeg
from catalog.revision import changing
from catalog.storage import store
from catalog.video.playable import make_playable

THUMBNAIL_SIDE = 320


def open_model(project: Project, name: str) -> VideoModel:
    """The model of this name, whatever its case and spacing, made if it is new."""
    name = clean_name(name, "model")
    if model := by_name(project.video_models.all()).get(name_key(name)):
        return model
    with changing(project.pk):
        return project.video_models.get_or_create(name=name)[0]


def file_digest(path: Path) -> str:
    if not (size := path.stat().st_size):
        raise UserError("The file is empty.")
    if size > MAX_CLIP_BYTES:
        raise UserError(f"The file is larger than the limit of {MAX_CLIP_BYTES // 2**30} GB.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def prepare_video(path: Path, digest: str) -> Video:
    """Decodes a file and stores its copies. The row is not saved, so any thread may do this."""
    with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp") as folder:
        copy = Path(folder, "playable.mp4")
        try:
            made = make_playable(path, copy)
        except av.FFmpegError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise UserError(f"No playable copy could be made of it: {error.strerror}.") from error
        return Video(
            digest=digest,
            original=store(path, ""),
            playable=store(copy, ".mp4"),
            thumbnail=store(frame_jpeg(made.middle, THUMBNAIL_SIDE), ".jpg"),
            conversion=made.conversion[:200],
            width=made.middle.width,
            height=made.middle.height,
            duration=round(made.duration, 6),
            frame_times=[round(time, 6) for time in made.times],
        )


def save_clips(project_id: int, clips: Sequence[Clip]) -> list[Clip]:
    """Puts each unsaved clip in its place, and gives what then stands there. Its video may be unsaved."""
    with changing(project_id):
        videos = {clip.video.digest: clip.video for clip in clips}
        Video.objects.bulk_create([video for video in videos.values() if not video.pk], ignore_conflicts=True)
        ids = dict(Video.objects.filter(digest__in=videos).values_list("digest", "pk"))
        standing = Clip.objects.filter(
            task__in={clip.task_id for clip in clips},
            model__in={clip.model_id for clip in clips},
            replaced=False,
        )
        places = {clip.place: clip for clip in standing}
        fresh, outdated = [], []
        for clip in clips:
            video = clip.video
            video.pk = ids[video.digest]
            clip.video = video
            old = places.get(clip.place)
            if old is None or old.video_id != clip.video_id:
                places[clip.place] = clip
                fresh.append(clip)
                outdated += [old.pk] if old else []
        Clip.objects.filter(pk__in=outdated).update(replaced=True)
        Clip.objects.bulk_create(fresh)
    return [places[clip.place] for clip in clips]


def add_clip(task: Task, model: VideoModel, path: Path, *, sample: int = 0, source: str = "") -> Clip:
    """The same file again changes nothing; another one replaces the clip. Call outside a transaction."""
    digest = file_digest(path)
    video = Video.objects.filter(digest=digest).first() or prepare_video(path, digest)
    clip = Clip(task=task, model=model, sample=sample, video=video, source=source or path.name)
    return save_clips(task.project_id, [clip])[0]


def set_excluded(clip: Clip, excluded: bool, reason: str, decided_by: str) -> Exclusion:
    with changing(clip.task.project_id):
        return clip.exclusions.create(excluded=excluded, reason=reason, decided_by=decided_by)


def keep_best(clip: Clip, out_of: int, chosen_by: str) -> BestSample:
    with changing(clip.task.project_id):
        return clip.kept.create(out_of=out_of, chosen_by=chosen_by)


def samples_of(clip: Clip) -> list[Clip]:
    """The current samples of the clip's model on its task, those of merged models included."""
    model = clip.model.merged_into_id or clip.model_id
    clips = clip.task.clips.filter(Q(model=model) | Q(model__merged_into=model), replaced=False)
    return list(clips.order_by("sample", "pk"))


def exclude_by_hand(clip: Clip, excluded: bool, reason: str, username: str) -> None:
    if excluded and not plain_text(reason):
        raise UserError("Give the reason for excluding the clip. It is kept with the decision.")
    set_excluded(clip, excluded, plain_text(reason), username)


def keep_by_hand(clip: Clip, username: str) -> None:
    if clip not in (samples := samples_of(clip)) or len(samples) < 2:
        raise UserError("Only one of several current samples can be kept as the best.")
    keep_best(clip, len(samples), username)
