"""Real, tiny videos whose brightness tells their quality, and projects filled with them."""

import io
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import av
import numpy as np
from django.conf import settings
from PIL import Image

from catalog.clips import file_digest, prepare_video
from catalog.models import Brief, Clip, Task, Video, VideoModel
from catalog.pictures import store_picture
from catalog.revision import changing

DARKEST, SPAN = 30, 200


def encode(path, pictures, *, codec="libx264", rate=8, pix_fmt="yuv420p", options=None):
    """Writes RGB arrays as a video, the way that a generator's script would."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w") as output:
        stream = output.add_stream(codec, rate, {"threads": "1", **(options or {})})
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt = pix_fmt
        for picture in pictures:
            output.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        output.mux(stream.encode())
    return path


@cache
def video_bytes(quality=0.5, variant=0, frames=12, size=(96, 64)):
    """A grey video at 8 frames a second. Its top rows hold a moving mark and the variant's bits."""
    pictures = np.full((frames, size[1], size[0], 3), round(DARKEST + SPAN * quality), np.uint8)
    pictures[:, :16] = 0
    for bit in range(variant.bit_length()):
        pictures[:, :8, bit * 4 : bit * 4 + 4] = 255 * (variant >> bit & 1)
    for number, picture in enumerate(pictures):
        picture[8:16, number * 4 % size[0] :][:, :8] = 255
    with tempfile.TemporaryDirectory() as folder:
        return encode(Path(folder, "clip.mp4"), pictures, options={"preset": "ultrafast"}).read_bytes()


def draw_video(path, quality=0.5, variant=0, **shape):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(video_bytes(quality, variant, **shape))
    return path


def picture_bytes(quality=0.5, size=(96, 64)):
    Image.new("RGB", size, (round(DARKEST + SPAN * quality),) * 3).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def quality_of(picture):
    """The quality, from 0 to 1, that a frame's or thumbnail's bytes show."""
    pixels = np.asarray(Image.open(io.BytesIO(picture)).convert("L"))
    return (float(np.median(pixels[len(pixels) // 2 :])) - DARKEST) / SPAN


@cache
def _prepared(home, quality, variant, frames, size):
    with tempfile.TemporaryDirectory() as folder:
        path = draw_video(Path(folder, "clip.mp4"), quality, variant, frames=frames, size=size)
        video = prepare_video(path, file_digest(path))
    return {field.name: getattr(video, field.name) for field in Video._meta.fields if field.name != "id"}


def stored_video(quality=0.5, variant=0, frames=12, size=(96, 64)):
    fields = _prepared(settings.HOME, quality, variant, frames, size)
    return Video.objects.get_or_create(digest=fields["digest"], defaults=fields)[0]


@dataclass(frozen=True)
class Filled:
    models: list  # `model-00` is the best and brightest.
    tasks: list
    clips: list
    quality: dict  # By model name.


def fill_project(project, models=4, tasks=3, *, samples=1, type="t2v", distinct=False, **shape):
    """Tasks share each model's videos, so any size is quick; `distinct` draws one for every clip."""
    quality = {f"model-{index:02}": 1 - index / max(1, models - 1) for index in range(models)}
    references = {"kft": ["first_frame"], "flt": ["first_frame", "last_frame"]}.get(type, [])
    frames = {field: store_picture(picture_bytes(index / 2)) for index, field in enumerate(references)}
    video = cache(lambda name, variant: stored_video(quality[name], variant, **shape))
    with changing(project.pk):
        generators = [VideoModel.objects.get_or_create(project=project, name=name)[0] for name in quality]
        start = project.tasks.count()
        rows = Task.objects.bulk_create(
            Task(project=project, name=f"task-{index:03}", type=type, tags={"S": str(index % 3 + 1)})
            for index in range(start, start + tasks)
        )
        briefs = [Brief(task=task, prompt=f"A grey wall, take {task.name[5:]}", **frames) for task in rows]
        for task, brief in zip(rows, Brief.objects.bulk_create(briefs), strict=True):
            task.brief = brief
        Task.objects.bulk_update(rows, ["brief"], batch_size=200)
        clips = Clip.objects.bulk_create(
            Clip(
                task=task,
                model=model,
                sample=sample,
                video=video(model.name, sample + distinct * samples * index),
            )
            for index, task in enumerate(rows, start)
            for model in generators
            for sample in range(samples)
        )
    return Filled(generators, rows, clips, quality)
