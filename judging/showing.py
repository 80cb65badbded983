"""Briefs and clips as the parts of a request. No frame is read until a call is sent."""

import math
import re
from functools import lru_cache, partial

from PIL import Image as Picture

from catalog import models as catalog
from catalog.aspects.guidelines import Guideline
from catalog.frames import Frame, frame_numbers, judge_frames
from catalog.pictures import fitted, reference_jpeg
from catalog.storage import local_path
from judging.judges import endpoint_of, images_per_call
from judging.models import Judge, Mode
from judging.modes import MODES
from judging.providers import Image, Part, Text, Video, limits_for

OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:prompt|rubric)\b)", re.IGNORECASE)
WIRE_BYTES_PER_PIXEL = 0.4  # A busy picture as JPEG in base64. Most take half of this.
WIDESCREEN = 16 / 9


def longest_side(judge: Judge) -> int:
    """The judge's own setting, or less where a request would otherwise pass the provider's limits."""
    limits, images = limits_for(endpoint_of(judge)), images_per_call(judge)
    by_bytes = math.isqrt(int(WIDESCREEN * limits.request_bytes / images / WIRE_BYTES_PER_PIXEL))
    return min(judge.frame_size or by_bytes, by_bytes, limits.longest_side(images))


def _tagged(tag: str, text: str) -> str:
    return f"<{tag}>\n{OUR_TAGS.sub('&lt;', text)}\n</{tag}>"


@lru_cache(maxsize=4_096)
def _picture_size(name: str) -> tuple[int, int]:
    with Picture.open(local_path(name)) as picture:
        return picture.size


def brief_parts(judge: Judge, brief: catalog.Brief, side: int) -> tuple[Part, ...]:
    if judge.aspects:  # The frames come first, so that all aspects share them. The prompt follows if needed.
        return ()
    texts = [_tagged("prompt", brief.prompt) if brief.prompt else "No prompt is known for this task."]
    if brief.rubric and judge.mode != Mode.NO_RUBRIC:
        texts.append(_tagged("rubric", brief.rubric))
    parts: list[Part] = [Text("\n\n".join(texts))]
    for name, role in ((brief.first_frame, "start"), (brief.last_frame, "end")):
        if name:
            width, height = fitted(*_picture_size(name), side)
            picture = Image(f"{name}@{width}x{height}", width, height, partial(reference_jpeg, name, side))
            parts += Text(f"Reference frame, on which a video must {role}:"), picture
    return tuple(parts)


def closing_text(judge: Judge, aspect: Guideline, prompt: str) -> str:
    """What follows the clips."""
    lines = []
    if aspect.key:
        lines += [
            f"The prompt that goes with the footage:\n{_tagged('prompt', prompt)}"
        ] * aspect.reads_prompt
        description = "" if judge.short_guidelines else f" {aspect.description}"
        lines.append(f"Aspect: {aspect.title}.{description}")
    return "\n".join([*lines, MODES[judge.mode].ask(aspect).closing(judge.rationale)])


@lru_cache(maxsize=2)
def _frames(digest: str, video: catalog.Video, count: int, side: int) -> list[Frame]:
    """A clip's frames are asked for one after another."""
    return judge_frames(video, count, side)


def _jpeg(video: catalog.Video, count: int, side: int, index: int) -> bytes:
    return _frames(video.digest, video, count, side)[index].jpeg


def clip_parts(judge: Judge, video: catalog.Video, side: int, place: int = 1) -> tuple[Part, ...]:
    """`place` tells the baseline whose frames these are, and is no part of what is sent."""
    if judge.native_video:
        return (Video(video.playable, video.duration, lambda: local_path(video.playable).read_bytes()),)
    width, height = fitted(video.width, video.height, side)
    parts: list[Part] = []
    for index, number in enumerate(frame_numbers(video.frame_times, judge.frames)):
        digest, load = (
            f"{video.digest}#{number}@{width}x{height}",
            partial(_jpeg, video, judge.frames, side, index),
        )
        parts += (
            Text(f"At {video.frame_times[number]:.2f} s:"),
            Image(digest, width, height, load, video=place),
        )
    return tuple(parts)
