"""What can be asked of a result. Pages, commands and the API take the same options by the same names."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any
from urllib.parse import urlencode

from accounts.errors import UserError


def _option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class Options:
    study: str = _option("", "The study whose votes are used.")
    judge: tuple[str, ...] = _option((), "A judge whose verdicts are used. Repeat it for several.")
    method: str = _option("", "pooled (the default), flat, raven, consensus, or paper for the paper's own.")
    bootstrap: str = _option(
        "", "What the intervals resample: tasks (the default), or pairs as in the paper."
    )
    type: str = _option("", "Only tasks of this type: t2v, kft, flt, or i2v for the last two together.")
    tag: tuple[str, ...] = _option((), "Only tasks with this NAME=VALUE. Repeat it for a mix of tags.")
    aspect: str = _option("", "The aspect, where the votes have several.")
    model: str = _option("", "The model.")
    against: str = _option("", "The model that it is compared with.")
    task: str = _option("", "The task.")
    reference: str = _option("", "The outside ranking.")
    budget: float | None = _option(None, "The most that an ensemble may cost, in dollars per 1,000 pairs.")
    order: str = _option("", "Which ratings come first: lowest (the default) or highest.")
    at_least: float | None = _option(None, "Only clips rated this or higher, from 0 to 1.")
    at_most: float | None = _option(None, "Only clips rated this or lower, from 0 to 1.")
    page: int = _option(1, "The page of a long list.")

    def __post_init__(self) -> None:
        if self.budget is not None and not 0 <= self.budget < math.inf:
            raise UserError("The budget must be a number of dollars, zero or more.")
        if not all(end is None or 0 <= end <= 1 for end in (self.at_least, self.at_most)):
            raise UserError("Ratings run from 0 to 1.")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Options":
        """From values in which a repeated option is a list."""
        values: dict[str, Any] = {
            name: tuple(v or ()) if name in REPEATED else v for name, v in given.items()
        }
        return cls(**values)

    def but(self, **changes: Any) -> "Options":
        return replace(self, **changes)

    def only(self, names: Collection[str]) -> "Options":
        return Options(**{name: getattr(self, name) for name in names})

    def given(self) -> list[tuple[str, str]]:
        """Each value that is not a default, under its option's name."""
        changed = [
            (f.name, getattr(self, f.name)) for f in fields(self) if getattr(self, f.name) != f.default
        ]
        return [(name, str(v)) for name, value in changed for v in (value if name in REPEATED else [value])]

    def query(self) -> str:
        return f"?{urlencode(given)}" if (given := self.given()) else ""


HELP = {option.name: option.metadata["help"] for option in fields(Options)}
REPEATED = ("judge", "tag")
NUMBERS: dict[str, type] = {"budget": float, "at_least": float, "at_most": float, "page": int}


def read_options(names: Collection[str], values_of: Callable[[str], list[str]]) -> Options:
    """From a query string. A blank value is the default, as a form sends it."""
    read: dict[str, Any] = {}
    for name in names:
        if not (values := [value for value in values_of(name) if value]):
            continue
        try:
            read[name] = values if name in REPEATED else NUMBERS.get(name, str)(values[-1])
        except ValueError:
            raise UserError(f"The {name} must be a number, not {values[-1]!r}.") from None
    return Options.of(read)
