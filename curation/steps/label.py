"""Levels for text-to-video tasks that came without them."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

from catalog.models import TaskType
from curation.asking import Ask, about, question
from curation.findings import record
from curation.models import Candidate
from curation.orders import Order
from curation.step import Pool, Step
from curation.steps.write import LEVELS

INSTRUCTIONS = f"Rate what this text-to-video prompt demands of a generator, on three scales.\n{LEVELS}"
FORM = '{"S": 0, "D": 0, "K": 0}'


class Levels(BaseModel):
    S: int = Field(ge=0, le=2)
    D: int = Field(ge=0, le=1)
    K: int = Field(ge=0, le=1)


def level(candidate: Candidate, name: str) -> str:
    """A file may say 2 or S2."""
    return candidate.tag(name).upper().removeprefix(name)


def is_labelled(candidate: Candidate) -> bool:
    return all(level(candidate, name) for name in "SDK")


def _keep(candidate: Candidate, lmm: str, levels: Levels) -> None:
    new = {name: str(value) for name, value in levels if not level(candidate, name)}
    reason = " ".join(name + value for name, value in new.items())
    record(candidate, "label", lmm, reason, tags=candidate.tags | new | {"levels_by": lmm})


def ask(order: Order, pool: Pool) -> Iterator[Ask]:
    for each in pool:
        request = question(INSTRUCTIONS, FORM, {"prompt": each.prompt})
        yield about(each, "label", order.lmm, request, Levels, _keep)


STEP = Step(
    "label",
    "Label levels",
    lambda each: each.type == TaskType.T2V and bool(each.prompt) and not is_labelled(each),
    ask=ask,
)
