"""Which tasks a type and some tags stand for."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from accounts.errors import UserError
from catalog.files.names import name_key
from ranking.phrases import listed
from reports.options import Options

TYPES = {"t2v": ("t2v",), "flt": ("flt",), "kft": ("kft",), "i2v": ("kft", "flt")}
MOST_TAG_VALUES = 12  # A tag with more is offered as a filter, but gets no leaderboard for each value.


@dataclass(frozen=True)
class TaskInfo:
    type: str
    tags: Mapping[str, str]
    prompt: str


Tasks = Mapping[str, TaskInfo]


@dataclass(frozen=True)
class Slice:
    label: str
    type: str = ""
    tag: tuple[str, ...] = ()


def tag_values(tasks: Tasks) -> dict[str, list[str]]:
    values = defaultdict(set)
    for task in tasks.values():
        for name, value in task.tags.items():
            values[name].add(value)
    return {name: sorted(values[name]) for name in sorted(values)}


def chosen_tasks(tasks: Tasks, options: Options) -> set[str] | None:
    """None for all. Several values of one tag mean any of them; different tags must all hold."""
    if not options.type and not options.tag:
        return None
    if (types := TYPES.get(options.type.casefold())) is None and options.type:
        raise UserError(f"Unknown task type {options.type!r}. Choose from {', '.join(TYPES)}.")
    known = {
        f"{name}={value}": (name, value) for name, values in tag_values(tasks).items() for value in values
    }
    wanted = defaultdict(set)
    for tag in options.tag:
        if not (matches := [pair for text, pair in known.items() if name_key(text) == name_key(tag)]):
            raise UserError(
                f"No task has the tag {tag!r}. The tags are: {listed(list(known), 20) or 'none'}."
            )
        for name, value in [known[tag]] if tag in known else matches:
            wanted[name].add(value)
    return {
        name
        for name, task in tasks.items()
        if (not types or task.type in types) and all(task.tags.get(tag) in wanted[tag] for tag in wanted)
    }


def type_slices(tasks: Tasks, among: Collection[str]) -> list[Slice]:
    """The types that divide these tasks. Nothing if they are all of one type."""
    present = {tasks[name].type for name in among if name in tasks}
    names = [name for name, types in TYPES.items() if present > set(types)]
    return [Slice(name.upper(), type=name) for name in names]


def tag_slices(tasks: Tasks, among: Collection[str]) -> list[Slice]:
    """The tags that divide these tasks."""
    tasks = {name: tasks[name] for name in among if name in tasks}
    return [
        Slice(f"{name}={value}", tag=(f"{name}={value}",))
        for name, values in tag_values(tasks).items()
        for value in values
        if len(values) <= MOST_TAG_VALUES and 1 < _count(tasks, name, value) < len(among)
    ]


def _count(tasks: Tasks, name: str, value: str) -> int:
    return sum(task.tags.get(name) == value for task in tasks.values())


def describe_slice(options: Options) -> str:
    return ", ".join(filter(None, [options.type.upper(), *options.tag, options.aspect]))
