"""Source videos. They can last for hours, so only the frames that are asked for are ever held."""

import hashlib
import io
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import av
from django.conf import settings
from filelock import FileLock
from PIL import Image as Picture

from accounts.errors import UserError
from accounts.models import Project
from accounts.names import clean_name
from catalog.briefs import plain_text
from catalog.pictures import FAITHFUL, fitted
from catalog.storage import local_path, store, write_whole
from catalog.video.reading import DAMAGED, decode, open_video
from curation.asking import FRAME_SIDE
from curation.models import Source
from judging.providers import Image, Part, Text

LONGEST_HOURS = 6
SEEK_MARGIN = 1  # Seconds. Some containers land a little after the place that is asked for.


def _last_time(path: Path) -> float:
    """Headers lie, so the packets are counted."""
    with open_video(path) as (container, stream):
        try:
            last = max((packet.pts or packet.dts or 0 for packet in container.demux(stream)), default=0)
        except av.FFmpegError as error:
            raise UserError(DAMAGED) from error
        return float((last - (stream.start_time or 0)) * (stream.time_base or 0))


def _upright(frame: av.VideoFrame, stretch: float) -> Picture.Image:
    picture = frame.to_image(width=round(frame.width * stretch), interpolation=FAITHFUL)
    return picture.rotate(frame.rotation, expand=True)


def pictures_at(path: Path, times: Sequence[float]) -> Iterator[Picture.Image]:
    """The frame on show at each of these rising times: one seek, and then one pass."""
    with open_video(path) as (container, stream):
        base, origin = float(stream.time_base or 0), stream.start_time or 0
        stretch = float(stream.sample_aspect_ratio or 1)
        if times[0] > SEEK_MARGIN:
            container.seek(origin + int((times[0] - SEEK_MARGIN) / base), stream=stream)
        frames = decode(container, stream)
        shown = coming = next(frames, None)
        if shown is None:
            raise UserError(DAMAGED)
        for time in times:
            while coming and ((coming.pts or coming.dts or 0) - origin) * base <= time + 1e-3:
                shown, coming = coming, next(frames, None)
            yield _upright(shown, stretch)


def add_source(project: Project, path: Path, name: str, origin: str, licence: str) -> Source:
    """The same file again changes nothing."""
    name, origin, licence = clean_name(name, "source"), plain_text(origin), plain_text(licence)
    if not origin or not licence:
        raise UserError("Say where the video comes from, and under which licence. Its tasks carry both.")
    try:
        duration = _last_time(path)
        if not 0 < duration <= LONGEST_HOURS * 3_600:
            raise UserError(f"A source has more than one frame, and lasts at most {LONGEST_HOURS} hours.")
        (first,) = pictures_at(path, [0])
    except UserError as error:
        raise UserError(f"{name}: {error}") from error
    facts = {"name": name, "origin": origin, "licence": licence, "duration": duration}
    size = {"width": first.width, "height": first.height}
    return project.sources.get_or_create(stored=store(path, ""), defaults=facts | size)[0]


def _jpeg(source: Source, times: tuple[float, ...], index: int) -> bytes:
    name = hashlib.sha256(repr((source.stored, times, FRAME_SIDE)).encode()).hexdigest()
    path = Path(settings.HOME, "frames", name[:2], f"{name}.zip")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.parent / "lock"):
            if not path.exists():
                _extract(source, times, path)
    with zipfile.ZipFile(path) as archive:
        return archive.read(f"{index}.jpg")


def _extract(source: Source, times: tuple[float, ...], path: Path) -> None:
    size = fitted(source.width, source.height, FRAME_SIDE)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for index, picture in enumerate(pictures_at(local_path(source.stored), times)):
            picture.resize(size).save(jpeg := io.BytesIO(), "JPEG", quality=85)
            archive.writestr(f"{index}.jpg", jpeg.getvalue())
    buffer.seek(0)
    write_whole(buffer, path)


def spread(start: float, end: float, count: int) -> tuple[float, ...]:
    return tuple(round(start + (end - start) * index / (count - 1), 3) for index in range(count))


def frame_parts(source: Source, times: tuple[float, ...]) -> list[Part]:
    """Numbered frames, which are decoded only when their call is sent."""
    width, height = fitted(source.width, source.height, FRAME_SIDE)
    parts: list[Part] = []
    for index, time in enumerate(times):
        load = partial(_jpeg, source, times, index)
        digest = f"{source.stored}#{time}@{width}x{height}"
        parts += Text(f"Frame {index}, at {time:.1f} s:"), Image(digest, width, height, load)
    return parts


def remove_source(source: Source) -> None:
    if source.candidates.exists():
        raise UserError(f"Candidates were cut from {source.name}, so it stays as their record.")
    source.project.findings.filter(step="mine", subject__startswith=source.label).delete()
    source.delete()
