"""Generators by name. Commands come from a file in the data folder, which no page or request can write."""

import tomllib
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

from django.conf import settings
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from accounts.errors import UserError
from accounts.names import clean_name
from catalog.files.names import name_key
from curation.generation import fal, openrouter
from curation.generation.command import PROMPT_ARGUMENT, Command
from curation.generation.configurations import Choices
from curation.generation.generator import PLACEHOLDER, PLACEHOLDERS, Generator

FILE = "generators.toml"
Type = Literal["t2v", "kft", "flt"]
NEEDS = {"t2v": {"prompt"}, "kft": {"prompt", "first_frame"}, "flt": {"prompt", "first_frame", "last_frame"}}


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    price_per_second: float | None = Field(None, ge=0)
    concurrency: int | None = Field(None, ge=1, le=1_024)

    def build(self, name: str) -> Generator:
        raise NotImplementedError


class OpenRouterEntry(Entry):
    model: str

    def build(self, name: str) -> Generator:
        return openrouter.listed(name, **dict(self))


class TemplateEntry(Entry):
    aspect_ratios: list[str] = []
    resolutions: list[str] = []
    durations: list[int | float | str] = []

    def checked(self, templates: Iterable[object], types: Iterable[str], *extra: str) -> dict[str, Any]:
        used = {name for each in templates if isinstance(each, str) for name in PLACEHOLDER.findall(each)}
        if unknown := used - PLACEHOLDERS - set(extra):
            raise UserError(f"there is no placeholder {{{min(unknown)}}}.")
        if missing := set(extra).union(*(NEEDS[kind] for kind in types)) - used:
            raise UserError(f"it needs the placeholder {{{min(missing)}}}.")
        choices = Choices(self.aspect_ratios, self.resolutions, self.durations)
        return {"types": list(types), "choices": choices}


class FalEntry(TemplateEntry):
    endpoints: dict[Type, Annotated[str, StringConstraints(pattern=r"^[\w-]+(/\w[\w.-]*)+$")]]
    input: dict[str, Any]

    def build(self, name: str) -> Generator:
        own = self.model_dump(include={"endpoints", "input", "price_per_second", "concurrency"})
        shared = self.checked(self.input.values(), self.endpoints)
        return fal.Fal(name=name, address=fal.address(), **own | shared)


class CommandEntry(TemplateEntry):
    command: list[str] = Field(min_length=1)
    types: list[Type] = ["t2v"]
    timeout: float = Field(3_600, gt=0)

    def build(self, name: str) -> Generator:
        embedded = any("{prompt}" in each and not PROMPT_ARGUMENT.fullmatch(each) for each in self.command)
        if embedded or PLACEHOLDER.search(self.command[0]):
            raise UserError('the prompt must be an argument of its own: "{prompt}" or "--name={prompt}".')
        own = self.model_dump(include={"command", "timeout"})
        shared = self.checked(self.command, self.types, "output")
        return Command(name=name, price_per_second=0, concurrency=self.concurrency or 1, **own | shared)


SERVICES: dict[str, type[Entry]] = {"openrouter": OpenRouterEntry, "fal": FalEntry, "command": CommandEntry}


def configured() -> dict[str, Any]:
    path = settings.HOME / FILE
    try:
        return tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise UserError(f"{FILE} cannot be read: {error}.") from error


def _build(name: str, table: Any) -> Generator:
    try:
        if not isinstance(table, dict) or not (kind := SERVICES.get(str(table.get("service")).lower())):
            raise UserError(f"its service must be one of {', '.join(SERVICES)}.")
        entry = kind.model_validate({key: value for key, value in table.items() if key != "service"})
        return entry.build(clean_name(name, "generator"))
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"{FILE}, [{name}], {'.'.join(map(str, first['loc']))}: {first['msg']}.") from error
    except UserError as error:
        raise UserError(f"{FILE}, [{name}]: {error}") from error


def find_generators(names: Sequence[str]) -> list[Generator]:
    tables, found = {name_key(name): (name, table) for name, table in configured().items()}, []
    for name in names:
        service, _, model = name.strip().partition(":")
        if name_key(name) in tables:
            found.append(_build(*tables[name_key(name)]))
        elif service.lower() == "openrouter" and model:
            found.append(openrouter.listed(model.rpartition("/")[2], model))
        else:
            known = "".join(f"{each}, " for each, _ in tables.values())
            missing = f"There is no generator {name!r}" if name else "A generator is missing"
            raise UserError(f"{missing}. Choose {known}openrouter:VENDOR/MODEL, or add one to {FILE}.")
    if len({name_key(each.name) for each in found}) < len(found):
        raise UserError("Two of the generators have the same name.")
    return found
