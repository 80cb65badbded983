"""The benchmark itself: its tasks by type, level and tag, and the words of its prompts."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import zip_longest

from catalog.models import TaskType
from ranking.phrases import counted
from reports.caveats import data_notes
from reports.cells import TASKS, grouped
from reports.charts import Bars
from reports.data import NothingToShow, ProjectData
from reports.document import Block, Cell, Column, Document, Fact, Figure, Kind, Table
from reports.options import Options
from reports.slicing import MOST_TAG_VALUES, TaskInfo, Tasks, tag_values
from reports.words import frequent_words

LEVELS = ("S", "D", "K")
MOST_WORDS = 25


def in_report(data: ProjectData, options: Options) -> list[Options]:
    return [Options()]


def build(data: ProjectData, options: Options) -> Document:
    if not (tasks := data.tasks):
        raise NothingToShow("The project has no tasks yet. Import clips and prompts, or a file of votes.")
    types = Counter(task.type for task in tasks.values())
    kinds = [kind for kind in TaskType.values if kind in types]
    tags = {name for name, values in tag_values(tasks).items() if len(values) <= 2 * MOST_TAG_VALUES}
    levels = _tally(tasks, kinds, "levels", "Level", _level)
    by_tag = _tally(
        tasks, kinds, "tags", "Tag", lambda task: [f"{n}={v}" for n, v in task.tags.items() if n in tags]
    )
    blocks: list[Block] = [levels, by_tag]
    if levels.rows:
        chart = Bars([row[0] for row in levels.rows], [row[-1] for row in levels.rows], "Tasks")
        blocks.insert(
            0, Figure("levels", "Tasks at each level", chart, "S is scene, D dynamics and K knowledge.")
        )
    prompts = sum(bool(task.prompt) for task in tasks.values())
    return Document(
        "Make-up of the benchmark",
        options,
        f"{counted(len(tasks), 'task')}, of which {prompts:,} have a prompt. Hidden tasks are left out.",
        [Fact(kind, str(TaskType(kind).label), Cell(types[kind])) for kind in kinds],
        [*blocks, *_words(tasks, kinds)],
        data_notes(data),
    )


def _level(task: TaskInfo) -> list[str]:
    level = "-".join(f"{name}{task.tags[name].removeprefix(name)}" for name in LEVELS if name in task.tags)
    return [level] if level else []


def _tally(
    tasks: Tasks, kinds: list[str], name: str, label: str, labels_of: Callable[[TaskInfo], list[str]]
) -> Table:
    found = Counter((text, task.type) for task in tasks.values() for text in labels_of(task))
    counts = {text: [found[text, kind] for kind in kinds] for text, _ in sorted(found)}
    columns = [
        Column(label.lower(), label),
        *(Column(kind, kind.upper(), Kind.COUNT) for kind in kinds),
        TASKS,
    ]
    return Table(
        name,
        f"Tasks by type and {label.lower()}",
        columns,
        [[text, *n, sum(n)] for text, n in counts.items()],
    )


def _words(tasks: Tasks, kinds: list[str]) -> Iterator[Block]:
    words = {
        kind: frequent_words((t.prompt for t in tasks.values() if t.type == kind), MOST_WORDS)
        for kind in kinds
    }
    if not (words := {kind: found for kind, found in words.items() if found}):
        return
    overall = frequent_words((task.prompt for task in tasks.values()), MOST_WORDS)
    chart = Bars([word for word, _ in overall], [count for _, count in overall], "Times in the prompts")
    yield Figure(
        "words", "The most frequent words", chart, "Without stop words. Plurals count with their singulars."
    )
    each = [Column("word", "Word"), Column("count", "Times", Kind.COUNT)]
    rows = [
        [cell for entry in row for cell in entry]
        for row in zip_longest(*words.values(), fillvalue=(None, None))
    ]
    yield Table(
        "words", "Words by task type", [c for kind in words for c in grouped(kind.upper(), each)], rows
    )
