"""What is asked of a model, and what comes back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Image:
    """A picture whose bytes are read only when they are sent, so plans and keys need none.

    `digest` is any string that changes whenever the bytes do. `load` is called in a thread.
    """

    digest: str
    width: int
    height: int
    load: Callable[[], bytes] = field(compare=False, repr=False)
    media_type: str = "image/jpeg"
    video: int = field(default=0, compare=False)  # 1 or 2 for a frame of that video; 0 for a reference.


@dataclass(frozen=True)
class Video:
    """A whole clip, for providers that take one. `digest` and `load` are as for an image."""

    digest: str
    seconds: float
    load: Callable[[], bytes] = field(compare=False, repr=False)
    media_type: str = "video/mp4"


@dataclass(frozen=True)
class CachePoint:
    """Other requests share everything before this point."""


Media = Image | Video
Part = Text | Image | Video | CachePoint


@dataclass(frozen=True)
class Request:
    """One user turn. `answer_tokens` is room for the visible answer; room for reasoning is added.

    `choices` and `aspect` restate the prompt for the baseline, which cannot read. For two videos the
    choices are (first wins, second wins, tie) or (first wins, second wins, both good, both bad). For
    one video they run from the lowest rating to the highest.
    """

    parts: tuple[Part, ...]
    system: str = ""
    answer_tokens: int = 16
    probabilities: bool = False
    choices: tuple[str, ...] = ("better", "worse", "similar")
    aspect: str = ""

    @property
    def media(self) -> list[Media]:
        return [part for part in self.parts if isinstance(part, Image | Video)]

    def identity(self) -> dict[str, Any]:
        """Everything here that can change an answer, as JSON, with digests in place of media."""
        return {
            "system": self.system,
            "parts": [
                [type(part).__name__.lower(), part.text if isinstance(part, Text) else part.digest]
                for part in self.parts
                if not isinstance(part, CachePoint)
            ],
            "answer_tokens": self.answer_tokens,
            "probabilities": self.probabilities,
        }


class Stop(StrEnum):
    END = "end"
    LENGTH = "length"  # Cut off by the output cap.
    REFUSAL = "refusal"


@dataclass(frozen=True)
class Usage:
    """`input` includes the cached and the cache-write tokens, and `output` includes reasoning."""

    input: int = 0
    output: int = 0
    cached: int = 0
    cache_write: int = 0


@dataclass(frozen=True)
class Reply:
    """A reply, which has been paid for even when it is empty or a refusal."""

    text: str
    raw: str
    stop: Stop
    usage: Usage
    cost: float | None  # US dollars; None when the price is unknown.
    probabilities: dict[str, float] | None = None  # The likeliest first tokens, as they are spelled.
