"""What the user asked for. An order is stored with its run, so every worker reads the same one."""

from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any

from accounts.errors import UserError
from accounts.models import Project, User
from catalog.files.names import name_key
from catalog.models import Task
from catalog.names import by_name
from curation.generation.configurations import Choices
from curation.generation.generator import Generator
from curation.generation.registry import find_generators
from judging.finding import judge_named
from judging.judges import endpoint_of
from judging.providers import Endpoint, Price

MOST_POOL = 5_000
MOST_SAMPLES = 16
LONGEST_THEME = 2_000


@dataclass(frozen=True)
class Options:
    lmm: str = ""  # A judge's name, or PROVIDER:MODEL.
    tasks: list[str] = field(default_factory=list)  # Names. None means all.
    count: int = 60
    theme: str = ""
    reasoning: float = 0.2
    type: str = ""  # Of mined tasks: kft, flt, or each in turn.
    strong: str = ""
    weak: str = ""
    models: list[str] = field(default_factory=list)
    samples: int = 3
    aspect_ratios: list[str] = field(default_factory=list)
    resolutions: list[str] = field(default_factory=list)
    durations: list[int] = field(default_factory=list)
    resubmit: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.count <= MOST_POOL:
            raise UserError(f"A pool holds between 1 and {MOST_POOL:,} tasks.")
        if not 0 <= self.reasoning <= 1:
            raise UserError("The share of reasoning tasks lies between 0 and 1.")
        if not 1 <= self.samples <= MOST_SAMPLES:
            raise UserError(f"A model makes between 1 and {MOST_SAMPLES} samples of a task.")
        if len(self.theme) > LONGEST_THEME:
            raise UserError(f"The theme is longer than the limit of {LONGEST_THEME:,} characters.")
        if self.type not in ("", "kft", "flt"):
            raise UserError(f"A mined task's type is kft or flt, not {self.type!r}.")
        self.choices()

    def choices(self) -> Choices:
        return Choices.of(self.aspect_ratios, self.resolutions, self.durations)


OPTIONS = tuple(each.name for each in fields(Options))


@dataclass(frozen=True)
class Order:
    project: Project
    recipe: str
    options: Options
    endpoint: Endpoint | None
    planning: bool = False  # Steps then put typical stand-ins where earlier steps have yet to deliver.

    @property
    def lmm(self) -> str:
        return str(self.endpoint or "")

    @cached_property
    def generators(self) -> list[Generator]:
        """The models, or the strong and the weak solver."""
        return find_generators(self.options.models or [self.options.strong, self.options.weak])

    def tasks(self) -> list[Task]:
        """The catalog's tasks that the order is about."""
        tasks = list(self.project.tasks.filter(hidden=False).select_related("brief", "setup").order_by("pk"))
        known = by_name(tasks)
        if unknown := [name for name in self.options.tasks if name_key(name) not in known]:
            raise UserError(f"The catalog has no task {unknown[0]!r}.")
        return list({known[name_key(name)]: None for name in self.options.tasks}) or tasks

    def spec(self) -> dict[str, Any]:
        endpoint = self.endpoint and asdict(self.endpoint)
        return {"recipe": self.recipe, "options": asdict(self.options), "endpoint": endpoint}

    @classmethod
    def from_spec(cls, project: Project, spec: dict[str, Any]) -> "Order":
        if endpoint := spec["endpoint"]:
            endpoint = Endpoint(**endpoint | {"price": endpoint["price"] and Price(**endpoint["price"])})
        return cls(project, spec["recipe"], Options(**spec["options"]), endpoint)


def find_lmm(project: Project, name: str, user: User | None) -> Endpoint:
    """A judge lends its address and its price. Where `user` is None, the caller is the command line."""
    if (judge := judge_named(project, name)) and not judge.is_imported:
        endpoint = endpoint_of(judge)
    elif ":" in name:
        endpoint = Endpoint.parse(name)
        if endpoint.provider == "local" and user and not user.is_superuser:
            raise UserError("Only an owner of the server can choose a local model.")
    else:
        raise UserError("Name the LMM as PROVIDER:MODEL, or by the name of a judge that uses it.")
    if endpoint.is_baseline:
        raise UserError("The baseline measures pixels, and can neither read nor write. Choose an LMM.")
    return endpoint
