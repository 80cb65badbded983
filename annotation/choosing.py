"""Which tasks and models a study takes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.db.models import QuerySet

from accounts.errors import UserError
from accounts.models import Project
from catalog.files.names import name_key
from catalog.models import Task
from catalog.names import Named, by_name
from ranking.scheduling.strata import stratified_sample

STRATA_TAGS = ("reasoning", "s", "d", "k")
MOST_VALUES = 40


def with_clips(rows: QuerySet[Named]) -> QuerySet[Named]:
    return rows.filter(hidden=False, clips__replaced=False).distinct()


def named(rows: Iterable[Named], names: Sequence[str], kind: str) -> list[Named]:
    known = by_name(rows)
    if missing := [name for name in names if name_key(name) not in known]:
        raise UserError(f"The project has no {kind} named {missing[0]!r}.")
    return [known[name_key(name)] for name in names]


def choose_tasks(
    project: Project, picked: Iterable[Task] = (), tags: Sequence[str] = (), sample: int | None = None
) -> list[Task]:
    """The picked tasks, or all that have clips; of those, the ones with these tags; of those, a sample.

    A tag is `NAME=VALUE`, and `type` counts as one. Values of one name are alternatives.
    """
    tasks = sorted(list(picked) or with_clips(project.tasks.all()), key=lambda task: task.pk)
    wanted = defaultdict(set)
    for tag in tags:
        name, equals, value = tag.partition("=")
        if not equals:
            raise UserError(f"Write the tag {tag!r} as NAME=VALUE, such as S=2.")
        wanted[name_key(name)].add(name_key(value))
    tasks = [
        task for task in tasks if all(_tags(task).get(name) in values for name, values in wanted.items())
    ]
    if tags and not tasks:
        raise UserError(f"No task with clips has these tags: {', '.join(tags)}.")
    if sample is None:
        return tasks
    if not 1 <= sample <= len(tasks):
        raise UserError(f"A sample of {sample:,} cannot be drawn from {len(tasks):,} tasks.")
    strata = [(task.type, *(_tags(task).get(name, "") for name in STRATA_TAGS)) for task in tasks]
    return [tasks[place] for place in stratified_sample(strata, sample, seed=0)]


def project_tags(project: Project) -> list[str]:
    """Each `NAME=VALUE` worth choosing by: of tags that have a few values, and not of those like ids."""
    values = defaultdict(set)
    for type, tags in project.tasks.filter(hidden=False).values_list("type", "tags"):
        for name, value in ({"type": type} | tags).items():
            values[name].add(value)
    return sorted(f"{name}={v}" for name, known in values.items() if len(known) <= MOST_VALUES for v in known)


def _tags(task: Task) -> Mapping[str, str]:
    return {"type": task.type} | {name_key(name): name_key(value) for name, value in task.tags.items()}
