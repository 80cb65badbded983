"""Writing tasks. What people and judges were told is never changed: an edit makes a new brief."""

from collections.abc import Iterable, Mapping

from django.db.models import OuterRef, QuerySet, Subquery

from accounts.errors import UserError
from accounts.models import Project
from accounts.names import clean_name
from catalog.files.names import name_key
from catalog.models import Brief, Task, TaskType
from catalog.names import by_name
from catalog.revision import changing

TASKS_PER_WRITE = 500
BRIEF_FIELDS = ("prompt", "rubric", "first_frame", "last_frame")


def brief_fields(brief: Brief | None) -> dict[str, str]:
    return {field: getattr(brief, field, "") for field in BRIEF_FIELDS}


def plain_text(text: str) -> str:
    """Browsers send line ends as CR LF, which must not count as an edit."""
    return "\n".join(text.replace("\0", "").strip().splitlines())


def credit(brief: Brief | None, changes: Mapping[str, str]) -> str:
    """The LMM behind a brief keeps its credit while the prompt or the rubric stands as it was."""
    texts = {field: text for field in ("prompt", "rubric") if (text := brief_fields(brief)[field])}
    stands = any(plain_text(changes.get(field, text)) == text for field, text in texts.items())
    return brief.written_by if brief and stands else ""


def open_tasks(project: Project, names: Iterable[str]) -> dict[str, Task]:
    """The task of each name, whatever its case and spacing. New ones are made, with an empty brief."""
    keys = {name: name_key(name) for name in names}
    known = by_name(project.tasks.all())
    new = list({key: name for name, key in keys.items() if key not in known}.values())
    for start in range(0, len(new), TASKS_PER_WRITE):
        batch = new[start : start + TASKS_PER_WRITE]
        with changing(project.pk):
            Task.objects.bulk_create(
                [Task(project=project, name=name) for name in batch], ignore_conflicts=True
            )
            bare = project.tasks.filter(name__in=batch, brief=None)
            Brief.objects.bulk_create(Brief(task=task) for task in bare)
            point_to_latest_briefs(bare)
    known = by_name(project.tasks.all()) if new else known
    return {name: known[key] for name, key in keys.items()}


def point_to_latest_briefs(tasks: QuerySet[Task]) -> None:
    tasks.update(brief=Subquery(Brief.objects.filter(task=OuterRef("pk")).order_by("-pk").values("pk")[:1]))


def save_task(
    project: Project,
    name: str,
    *,
    prompt: str | None = None,
    rubric: str | None = None,
    first_frame: str | None = None,
    last_frame: str | None = None,
    type: str | None = None,
    tags: dict[str, str] | None = None,
    written_by: str = "",
) -> Task:
    """Creates or edits the task of this name. None keeps a value; frames come from `store_picture`."""
    if not project.tasks.filter(name=name).exists():  # A name from a file may be longer than a typed one.
        name = clean_name(name, "task")
    if type is not None and type not in TaskType.values:
        raise UserError(f"The type of task {name!r} must be t2v, kft or flt, not {type!r}.")
    given = dict(zip(BRIEF_FIELDS, (prompt, rubric, first_frame, last_frame), strict=True))
    with changing(project.pk):
        task = project.tasks.get_or_create(name=name)[0]
        before = brief_fields(task.brief)
        after = before | {field: plain_text(text) for field, text in given.items() if text is not None}
        if task.brief is None or after != before:
            task.brief = task.briefs.create(**after, written_by=written_by)
        task.type, task.tags = type or task.type, task.tags if tags is None else tags
        task.save()
    return task
