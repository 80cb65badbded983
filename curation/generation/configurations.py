"""One configuration for each task, and the nearest that a model has."""

import math
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import TypeVar

from PIL import Image

from accounts.errors import UserError
from catalog.models import Task
from catalog.storage import local_path
from curation.models import Setup

T = TypeVar("T")
FRAME_RATIOS = ("16:9", "9:16", "1:1", "4:3", "3:4", "3:2", "2:3", "21:9", "9:21")
LINES_OF = {"1k": 1024, "2k": 1440, "4k": 2160}


def ratio(text: object) -> float:
    if not (match := re.fullmatch(r"([1-9]\d{0,4}):([1-9]\d{0,4})", str(text))):
        raise UserError(f"An aspect ratio looks like 16:9, not {text!r}.")
    return int(match[1]) / int(match[2])


def lines(text: object) -> float:
    name = str(text).lower()
    if name not in LINES_OF and not re.fullmatch(r"[1-9]\d{1,3}p?", name):
        raise UserError(f"A resolution looks like 720p or 4K, not {text!r}.")
    return LINES_OF.get(name) or int(name.removesuffix("p"))


def seconds(text: object) -> float:
    if not (match := re.fullmatch(r"([1-9]\d{0,2}(\.\d+)?)s?", str(text))):
        raise UserError(f"A duration is a number of seconds, such as 5, not {text!r}.")
    return float(match[1])


def nearest(wanted: T, offered: Sequence[T], measure: Callable[[object], float]) -> T:
    """Nearness is by proportion. A model that lists nothing is asked for what is wanted."""
    return min(offered, key=lambda each: abs(math.log(measure(each) / measure(wanted))), default=wanted)


@dataclass(frozen=True)
class Configuration:
    """Each value is spelled as its service spells it."""

    aspect_ratio: str
    resolution: str
    duration: float | str

    @property
    def size(self) -> tuple[int, int]:
        shape, short = ratio(self.aspect_ratio), lines(self.resolution)
        return 2 * round(short * max(1, shape) / 2), 2 * round(short / min(1, shape) / 2)


@dataclass(frozen=True)
class Choices:
    aspect_ratios: Sequence[str] = ()
    resolutions: Sequence[str] = ()
    durations: Sequence[float | str] = ()

    def __post_init__(self) -> None:
        for values, measure in zip(asdict(self).values(), (ratio, lines, seconds), strict=True):
            for value in values:
                measure(value)

    @classmethod
    def of(cls, ratios: Sequence[str], resolutions: Sequence[str], durations: Sequence[int]) -> "Choices":
        """What to draw from. The defaults are those that most generators have."""
        return cls(ratios or ("16:9", "9:16"), resolutions or ("720p", "1080p"), durations or (5, 6, 8))

    def draw(self, name: str, first_frame: str) -> Configuration:
        """A reference frame sets the shape, since any other would make models crop it."""
        lot = random.Random(name)
        shape = lot.choice(self.aspect_ratios)
        if first_frame:
            with Image.open(local_path(first_frame)) as picture:
                shape = nearest(f"{picture.width}:{picture.height}", FRAME_RATIOS, ratio)
        return Configuration(shape, lot.choice(self.resolutions), lot.choice(self.durations))

    def nearest(self, wanted: Configuration) -> Configuration:
        return Configuration(
            nearest(wanted.aspect_ratio, self.aspect_ratios, ratio),
            nearest(wanted.resolution, self.resolutions, lines),
            nearest(wanted.duration, self.durations, seconds),
        )


def configurations(tasks: Sequence[Task], choices: Choices, *, keep: bool) -> dict[int, Configuration]:
    """By task id. A task that has been given one before keeps it."""
    drawn, new = {}, []
    for task in tasks:
        if setup := getattr(task, "setup", None):
            drawn[task.pk] = Configuration(setup.aspect_ratio, setup.resolution, setup.duration)
        else:
            drawn[task.pk] = choices.draw(task.name, task.brief.first_frame if task.brief else "")
            new.append(Setup(task_id=task.pk, **asdict(drawn[task.pk])))
    if keep:
        Setup.objects.bulk_create(new, ignore_conflicts=True)
    return drawn
