"""Merging tasks and projects. Clips are copied and the source is hidden, so no vote changes its meaning."""

from collections import defaultdict
from collections.abc import Mapping

from accounts.errors import UserError
from accounts.models import Project
from accounts.projects import hide_project
from catalog.briefs import brief_fields
from catalog.clips import open_model
from catalog.editing import set_hidden
from catalog.files.names import name_key
from catalog.models import Clip, Task
from catalog.names import by_name, model_names
from catalog.revision import changing
from catalog.selection import usable_clips


def merge_task(task: Task, into_name: str) -> Task:
    into = by_name(task.project.tasks.all()).get(name_key(into_name))
    if not into or into.pk == task.pk or into.hidden:
        raise UserError(f"There is no other task called {into_name!r} that is not hidden.")
    if into.type != task.type:
        raise UserError(f"{task.name} is of type {task.type}, and {into.name} of type {into.type}.")
    with changing(task.project_id):
        _copy_clips(task.project, {task.pk: into}, task.project)
        set_hidden(task, True)
    return into


def merge_project(project: Project, into: Project) -> None:
    """Tasks and models of the same name become one."""
    if into.pk == project.pk:
        raise UserError("A project cannot be merged into itself.")
    if project.simulated != into.simulated:
        raise UserError("A simulated project cannot be merged with a real one.")
    with changing(into.pk):
        known = by_name(into.tasks.select_related("brief"))
        tasks = project.tasks.filter(hidden=False).select_related("brief").order_by("pk")
        _copy_clips(project, {task.pk: _counterpart(task, into, known) for task in tasks}, into)
        hide_project(project, True)


def _counterpart(task: Task, project: Project, known: Mapping[str, Task]) -> Task:
    fields = brief_fields(task.brief)
    if not (same := known.get(name_key(task.name))):
        made = project.tasks.create(name=task.name, type=task.type, tags=task.tags)
        made.brief = made.briefs.create(written_by=getattr(task.brief, "written_by", ""), **fields)
        made.save(update_fields=["brief"])
        return made
    given = ("prompt", "first_frame", "last_frame")  # What the generators saw.
    if any(fields[field] != brief_fields(same.brief)[field] for field in given):
        raise UserError(
            f"Nothing was merged: the task {task.name!r} has another prompt or reference frame in "
            f"{project.name}. Rename or hide it in one of the projects."
        )
    return same


def _copy_clips(source: Project, targets: Mapping[int, Task], project: Project) -> None:
    """Each usable clip that its new task lacks becomes its model's next free sample there."""
    names, usable = model_names(source), {clip.id for clip in usable_clips(source, tasks=list(targets))}
    clips = [clip for clip in Clip.objects.filter(task__in=targets).order_by("sample") if clip.pk in usable]
    models = {pk: open_model(project, names[pk]).pk for pk in sorted({clip.model_id for clip in clips})}
    videos: defaultdict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for clip in Clip.objects.filter(task__in=targets.values(), replaced=False):
        videos[clip.task_id, clip.model_id][clip.sample] = clip.video_id
    copies = []
    for clip in clips:
        task, model = targets[clip.task_id], models[clip.model_id]
        if clip.video_id not in (taken := videos[task.pk, model]).values():
            sample = max(taken) + 1 if clip.sample in taken else clip.sample
            taken[sample] = clip.video_id
            copies.append(
                Clip(task=task, model_id=model, sample=sample, video_id=clip.video_id, source=clip.source)
            )
    Clip.objects.bulk_create(copies)
