"""A request as a stand-in server understood it, and the default way to answer one."""

import base64
import binascii
import io
import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from PIL import Image


class Invalid(Exception):
    """The real service would answer 400."""


def require(condition, message):
    if not condition:
        raise Invalid(message)


@dataclass(eq=False)
class Media:
    data: bytes
    media_type: str
    size: tuple[int, int] = (0, 0)

    @property
    def is_image(self):
        return self.media_type.startswith("image/")

    @property
    def pixels(self):
        return np.asarray(Image.open(io.BytesIO(self.data)).convert("RGB"))

    @cached_property
    def sharpness(self):
        grey = np.asarray(Image.open(io.BytesIO(self.data)).convert("L"), dtype=np.float32)
        return float(np.abs(np.diff(grey, axis=0)).mean() + np.abs(np.diff(grey, axis=1)).mean())


@dataclass(frozen=True)
class _Base64:
    text: str

    def __hash__(self):
        # Hashing every byte of every frame would make the server the slow side of a benchmark.
        return hash(self.text[:: len(self.text) // 64 + 1])


def decode_media(encoded, media_type):
    return _decode(_Base64(encoded), media_type)


@lru_cache(maxsize=1024)
def _decode(encoded, media_type):
    try:
        media = Media(base64.b64decode(encoded.text, validate=True), media_type)
        if media.is_image:
            picture = Image.open(io.BytesIO(media.data))
            require(picture.get_format_mimetype() == media_type, f"The image is not {media_type}.")
            media.size = picture.size
    except (binascii.Error, OSError) as error:
        raise Invalid("Could not process the image.") from error
    return media


@dataclass
class Call:
    provider: str
    model: str
    system: str
    parts: list  # Strings and Media, in order.
    marks: list  # The number of parts before each cache mark.
    settings: dict  # The request's other fields.
    output_cap: int | None
    probabilities: bool
    batch: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    written_tokens: int = 0

    @property
    def text(self):
        return "\n".join([self.system, *(part for part in self.parts if isinstance(part, str))])

    @property
    def media(self):
        return [part for part in self.parts if isinstance(part, Media)]

    @property
    def images(self):
        return [media for media in self.media if media.is_image]

    @cached_property
    def fingerprint(self):
        """Equal for two calls that ask the same thing, within one process."""
        return hash((self.model, self.system, *(getattr(part, "data", part) for part in self.parts)))

    def videos(self):
        """The frames of the first and the second video, by the text that introduces each."""
        first = self._start(r"first video|video (1|a)\b")
        second = self._start(r"second video|video (2|b)\b", after=first + 1)
        frames = [
            [part for part in parts if isinstance(part, Media)]
            for parts in (self.parts[first:second], self.parts[second:])
        ]
        if all(frames):
            return frames
        half = len(self.media) // 2
        return [self.media[-2 * half : -half], self.media[-half:]]

    def _start(self, pattern, after=0):
        # A heading names one video; instructions that name both are passed over.
        for index, part in enumerate(self.parts[after:], after):
            if isinstance(part, str) and re.search(pattern, part.strip().split("\n")[-1][:40], re.IGNORECASE):
                return index
        return len(self.parts)


@dataclass(frozen=True)
class Answer:
    text: str
    probabilities: dict = field(default_factory=dict)  # Of the first token; its own word, if left empty.
    refusal: bool = False
    cut_off: bool = False

    def top_tokens(self):
        return self.probabilities or {self.text: 1.0}


def sharper_video(call):
    """Prefer the video with the sharper frames, and call them similar within 2%."""
    first, second = (np.mean([frame.sharpness for frame in frames] or [0]) for frames in call.videos())
    if abs(first - second) <= 0.02 * max(first, second):
        return "similar"
    return "better" if first > second else "worse"
