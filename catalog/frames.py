"""Frames for judges, taken from the copy that annotators watch. Nothing here reads the database."""

import io
import zipfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.conf import settings
from filelock import FileLock

from catalog.models import Video
from catalog.pictures import frame_jpeg
from catalog.storage import local_path, write_whole
from catalog.video.reading import read_frames


@dataclass(frozen=True)
class Frame:
    time: float
    jpeg: bytes


def frame_numbers(times: list[float], count: int) -> list[int]:
    """The frames nearest to `count` evenly spaced times from first to last, none of them twice."""
    if count >= len(times):
        return list(range(len(times)))
    positions = np.interp(np.linspace(0, times[-1], count), times, np.arange(len(times)))
    numbers = np.floor(positions + 0.501).astype(int)
    # Where frames are sparse, two times fall on one of them; the neighbours then fill in.
    order = np.arange(count)
    return list(map(int, np.minimum(np.maximum.accumulate(numbers - order), len(times) - count) + order))


def _extract(video: Video, numbers: list[int], longest_side: int | None, path: Path) -> None:
    buffer, wanted = io.BytesIO(), set(numbers)
    with zipfile.ZipFile(buffer, "w") as archive, closing(read_frames(local_path(video.playable))) as frames:
        for number, frame in enumerate(frames):
            if number in wanted:
                archive.writestr(f"{number}.jpg", frame_jpeg(frame, longest_side))
    buffer.seek(0)
    write_whole(buffer, path)


def judge_frames(video: Video, count: int, longest_side: int | None = None) -> list[Frame]:
    """Made once per video and setting, and kept in the data folder for every worker."""
    numbers = frame_numbers(video.frame_times, count)
    if longest_side and longest_side >= max(video.width, video.height):
        longest_side = None
    name = f"{video.digest}-{len(numbers)}-{longest_side or 'native'}.zip"
    path = Path(settings.HOME, "frames", name[:2], name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.parent / "lock"):
            if not path.exists():
                _extract(video, numbers, longest_side, path)
    with zipfile.ZipFile(path) as archive:
        return [Frame(video.frame_times[number], archive.read(f"{number}.jpg")) for number in numbers]
