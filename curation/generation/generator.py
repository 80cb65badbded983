"""What every generator is given, and what it must do."""

import base64
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar

from catalog.pictures import reference_jpeg
from curation.generation.configurations import Choices, Configuration, seconds
from judging.ledger.work import Ticket

PLACEHOLDER = re.compile(r"\{(\w+)\}")
PLACEHOLDERS = {"prompt", "first_frame", "last_frame", "seed", "width", "height"} | set(
    Configuration.__annotations__
)
SENT_FRAME_SIDE = 2_560


@dataclass(frozen=True)
class Commission:
    """All that a generator learns of a task. There is no place in it for a rubric or a hidden outcome."""

    type: str
    prompt: str
    first_frame: str  # Names in catalog.storage.
    last_frame: str
    configuration: Configuration
    seed: int

    def values(self) -> dict[str, Any]:
        """For the placeholders of a template."""
        width, height = self.configuration.size
        frames = {"first_frame": self.first_frame, "last_frame": self.last_frame}
        own = {"prompt": self.prompt, "seed": self.seed, "width": width, "height": height}
        return asdict(self.configuration) | frames | own


@dataclass(frozen=True, kw_only=True)
class Generator(ABC):
    name: str  # Its clips are filed under the model of this name.
    types: Collection[str]
    choices: Choices
    price_per_second: float | None = None
    concurrency: int | None = None
    is_paid: ClassVar[bool] = True

    @property
    @abstractmethod
    def service(self) -> str:
        """Generators with the same service share its limits."""

    @abstractmethod
    def identity(self, commission: Commission) -> object:
        """Everything besides the commission that can change the clip, as JSON."""

    @abstractmethod
    async def make(self, commission: Commission, ticket: Ticket, target: Path) -> float | None:
        """Writes the clip to `target`, and gives its cost if the service names one."""

    def cost(self, commission: Commission) -> float | None:
        rate = self.price_per_second
        return None if rate is None else rate * seconds(commission.configuration.duration)


def fill(template: str, values: Mapping[str, Any]) -> Any:
    """A placeholder alone keeps its value's type. Values are never searched for further placeholders."""
    if alone := PLACEHOLDER.fullmatch(template):
        return values[alone[1]]
    return PLACEHOLDER.sub(lambda match: str(values[match[1]]), template)


def data_url(frame: str) -> str:
    return (
        frame
        and f"data:image/jpeg;base64,{base64.b64encode(reference_jpeg(frame, SENT_FRAME_SIDE)).decode()}"
    )
