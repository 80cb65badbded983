"""One pass over a file that measures it by what is decoded, since headers lie."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from accounts.errors import UserError
from catalog.limits import MAX_FRAMES
from catalog.video.reading import DAMAGED, check_seconds, decode, is_animation, open_video, read_frames

TICKS = 90_000  # Per second, in a re-encoded copy.
USUAL_FRAME_SECONDS = 1 / 24
COMMON_PROFILES = ("Constrained Baseline", "Baseline", "Main", "High")


@dataclass(frozen=True)
class Survey:
    times: list[float]  # When each frame starts, counted from the first.
    duration: float
    first: av.VideoFrame
    middle: av.VideoFrame
    obstacles: tuple[str, ...]  # Why browsers cannot be given the stream as it is.
    pixel_aspect: Fraction = Fraction(1)


def turns(frame: av.VideoFrame) -> list[tuple[str, str | None]]:
    """The filters that do what the frame's rotation or mirroring tag asks for."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return []
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    steps: list[tuple[str, str | None]] = []
    if abs(b) > abs(a):
        steps, a, d = [("transpose", "cclock_flip")], c, b
    return steps + [(flip, None) for flip, sign in (("hflip", a), ("vflip", d)) if sign < 0]


def has_wide_colour(frame: av.VideoFrame) -> bool:
    wide = (ColorPrimaries.BT2020, ColorPrimaries.SMPTE431, ColorPrimaries.SMPTE432)
    return frame.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67) or frame.color_primaries in wide


def _measure(frames: Iterable[av.VideoFrame], middle_time: float) -> Survey:
    times: list[float] = []
    obstacles: dict[str, bool] = {}
    step = USUAL_FRAME_SECONDS
    for frame in frames:
        if not times:
            first = middle = frame
            start, time = frame.time or 0.0, 0.0
            obstacles["a late start"] = frame.time != 0
        elif frame.time is None or (time := frame.time - start) < times[-1] + 1 / TICKS:
            time, obstacles["broken timestamps"] = times[-1] + step, True
        if frame.duration and frame.time_base:
            step = max(frame.duration * float(frame.time_base), 1 / TICKS)
        elif times:
            step = time - times[-1]
        if (frame.width, frame.height, frame.format.name) != (first.width, first.height, first.format.name):
            obstacles["a size or format that changes"] = True
        if time <= middle_time:
            middle = frame
        times.append(time)
        check_seconds(time + step)
        if len(times) > MAX_FRAMES:
            raise UserError(f"The video has more than the limit of {MAX_FRAMES:,} frames.")
    if not times or min(first.width, first.height) < 2:
        raise UserError("The file holds no video that can be decoded.")
    if len(times) == 1 and step <= 0.1:
        raise UserError("It is a still picture, not a video.")
    return Survey(times, times[-1] + step, first, middle, tuple(filter(obstacles.get, obstacles)))


def _stream_obstacles(container: InputContainer, stream: av.VideoStream, found: Survey) -> list[str]:
    codec, frame = stream.codec_context, found.first
    if codec.name != "h264":
        return [f"codec {codec.codec.canonical_name}"]
    checks = {
        f"container {container.format.name.split(',')[0]}": "mp4" not in container.format.name,
        f"pixel format {frame.format.name}": frame.format.name != "yuv420p",
        f"profile {codec.profile}": codec.profile not in COMMON_PROFILES,
        "full-range colour": frame.color_range == ColorRange.JPEG,
        "wide colour or HDR": has_wide_colour(frame),
        "a rotation tag": bool(turns(frame)),
        "interlacing": frame.interlaced_frame,
        "pixels that are not square": found.pixel_aspect != 1,
        "trimmed frames": len(stream.index_entries) != len(found.times),
    }
    return [*filter(checks.get, checks), *found.obstacles]


def survey(path: Path) -> Survey:
    if is_animation(path):
        return replace(_measure(read_frames(path), middle_time=1), obstacles=("an animated picture",))
    with open_video(path) as (container, stream):
        size = path.stat().st_size
        if len(index := stream.index_entries) and index[-1].pos + index[-1].size > size:
            raise UserError(DAMAGED)
        stated_seconds = (container.duration or 0) / av.time_base
        if "mp4" in container.format.name and len(index) and stream.time_base:
            # An MP4 lists every frame, so a long film is refused before any of it is decoded.
            check_seconds(float((index[-1].timestamp - index[0].timestamp) * stream.time_base))
        found = _measure(decode(container, stream), stated_seconds / 2)
        alone = len(container.streams) == 1  # Sound may go on after the last frame.
        ends_early = (found.first.time or 0) + found.duration < stated_seconds - 0.5
        if "matroska" in container.format.name and alone and ends_early:
            raise UserError(DAMAGED)
        aspect = stream.sample_aspect_ratio
        if aspect and 1 / 4 <= float(aspect) <= 4:
            found = replace(found, pixel_aspect=Fraction(aspect.numerator, aspect.denominator))
        return replace(found, obstacles=tuple(_stream_obstacles(container, stream, found)))
