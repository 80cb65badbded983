"""Saving a prompts file as tasks, many at a time."""

from collections.abc import Sequence
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from pathlib import Path

from accounts.errors import UserError
from accounts.models import Project
from catalog.briefs import TASKS_PER_WRITE, brief_fields, credit, plain_text, point_to_latest_briefs
from catalog.files.names import name_key
from catalog.files.prompts import Prompt
from catalog.models import Brief, Task, TaskType
from catalog.pictures import store_picture
from catalog.revision import changing


def _joined(prompts: Sequence[Prompt]) -> list[Prompt]:
    """VBench lists a prompt once for each of its dimensions."""
    tasks: dict[str, Prompt] = {}
    for prompt in prompts:
        first = tasks.setdefault(key := name_key(prompt.task), prompt)
        if first is not prompt:
            values = {
                tag: (first.tags.get(tag, "") + ", " + text).split(", ") for tag, text in prompt.tags.items()
            }
            tags = {tag: ", ".join(filter(None, dict.fromkeys(texts))) for tag, texts in values.items()}
            tasks[key] = replace(first, tags=first.tags | tags)
    return list(tasks.values())


def _stated(prompt: Prompt) -> dict[str, str]:
    """The parts of a brief that the file gives. What it leaves empty is kept."""
    fields = {"prompt": plain_text(prompt.prompt), "rubric": plain_text(prompt.rubric)}
    for field, path in (("first_frame", prompt.first_frame), ("last_frame", prompt.last_frame)):
        try:
            fields[field] = path and store_picture(Path(path))
        except UserError as error:
            raise UserError(f"{prompt.place}, {field}: {error}") from error
    return {field: text for field, text in fields.items() if text}


def _type(prompt: Prompt) -> str:
    return prompt.type or (TaskType.FLT if prompt.last_frame else TaskType.KFT if prompt.first_frame else "")


def _save(project: Project, batch: list[tuple[Prompt, dict[str, str]]]) -> int:
    names = [prompt.task for prompt, _ in batch]
    tasks = {task.name: task for task in project.tasks.filter(name__in=names).select_related("brief")}
    earlier = Brief.objects.filter(task__in=tasks.values(), imported=True).order_by("pk")
    imported = {brief.task_id: brief for brief in earlier}
    new, edited, briefs = [], [], []
    for prompt, stated in batch:
        task = tasks.get(prompt.task) or Task(project=project, name=prompt.task)
        type, tags = _type(prompt) or task.type, task.tags | prompt.tags
        if not task.pk:
            new.append(task)
        elif (type, tags) != (task.type, task.tags):
            edited.append(task)
        task.type, task.tags = type, tags
        # A file that says what it said last time does not undo the edits made since.
        if not any(
            stated.items() <= brief_fields(brief).items() for brief in (task.brief, imported.get(task.pk))
        ):
            briefs.append(
                Brief(
                    task=task,
                    imported=True,
                    written_by=credit(task.brief, stated),
                    **brief_fields(task.brief) | stated,
                )
            )
    if new or edited or briefs:
        with changing(project.pk):
            if project.tasks.filter(name__in=[task.name for task in new]).exists():
                raise UserError("Another import is adding the same tasks. Import again when it has ended.")
            Task.objects.bulk_create(new)
            Task.objects.bulk_update(edited, ["type", "tags"])
            Brief.objects.bulk_create(briefs)
            point_to_latest_briefs(Task.objects.filter(pk__in=[brief.task.pk for brief in briefs]))
    return len({task.name for task in (*new, *edited, *(brief.task for brief in briefs))})


def save_prompts(project: Project, prompts: Sequence[Prompt], pool: ThreadPool) -> int:
    """Gives the number of tasks that are new or changed. Every picture is read before any row is written."""
    prompts = _joined(prompts)
    stated = list(zip(prompts, pool.map(_stated, prompts), strict=True))
    starts = range(0, len(stated), TASKS_PER_WRITE)
    return sum(_save(project, stated[start : start + TASKS_PER_WRITE]) for start in starts)
