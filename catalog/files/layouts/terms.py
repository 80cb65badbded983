from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from accounts.errors import UserError

VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi", ".mpg", ".mpeg", ".ts", ".flv", ".ogv", ".wmv"),
    *(".y4m", ".gif", ".webp", ".apng"),
)


class Layout(StrEnum):
    MODEL_TASK = "model/task"
    TASK_MODEL = "task/model"
    MODEL_GROUP_TASK = "model/group/task"


class Answer(StrEnum):
    YES = "yes"
    NO = "no"


@dataclass(frozen=True)
class Match:
    model: str
    task: str
    sample: int = 0
    best: bool = False


@dataclass(frozen=True)
class Choices:
    """What the user has said about a folder. Whatever is unset is worked out, or asked."""

    layout: str = ""
    pattern: str = ""
    model: str = ""
    index_base: str = ""
    samples: str = ""
    fixes: Mapping[str, Match] = field(default_factory=dict)  # By path.


@dataclass(frozen=True)
class Named:
    """A file whose model is known, with the rest of its path still to be matched to a task."""

    path: str
    model: str
    stem: str
    folders: tuple[str, ...] = ()
    sample: int | None = None
    is_position: bool = False


class Question(UserError):
    """The files can be read in more than one way. `option` is the field of Choices that settles it."""

    def __init__(self, option: str, text: str, answers: Mapping[str, str] | None = None) -> None:
        self.option, self.text, self.answers = option, text, dict(answers or {})
        flag = "--" + option.replace("_", "-")
        ways = [f"\n  {flag} {answer}  {meaning}" for answer, meaning in self.answers.items()]
        super().__init__(
            f"{text} Nothing was imported. Say which with {flag}{':' if ways else '.'}" + "".join(ways)
        )
