"""Renaming, merging, hiding and deleting tasks and models."""

from collections.abc import Mapping
from typing import Any

from accounts.deletion import confirm_deletion
from accounts.errors import UserError
from accounts.names import clean_name
from catalog.briefs import brief_fields, credit, save_task
from catalog.files.names import name_key
from catalog.limits import MAX_PICTURE_BYTES
from catalog.models import Task, TaskType, VideoModel
from catalog.pictures import store_picture
from catalog.revision import changing


def _free_name(row: Task | VideoModel, name: str) -> str:
    kind = "task" if isinstance(row, Task) else "model"
    name = clean_name(name, kind)
    others = type(row).objects.filter(project=row.project_id).exclude(pk=row.pk or 0)
    if name_key(name) in map(name_key, others.values_list("name", flat=True)):
        advice = " To count the two as one, merge them." if kind == "model" and row.pk else ""
        raise UserError(f"There is already a {kind} called {name!r}.{advice}")
    return name


def rename(row: Task | VideoModel, name: str) -> None:
    if name != row.name:
        with changing(row.project_id):
            row.name, row.imported_as = _free_name(row, name), row.imported_as or row.name
            row.save(update_fields=["name", "imported_as"])


def set_hidden(row: Task | VideoModel, hidden: bool) -> None:
    with changing(row.project_id):
        row.hidden = hidden
        row.save(update_fields=["hidden"])


def merge_model(model: VideoModel, into: VideoModel | None) -> None:
    """Counts a model as another, or with None as itself again. No clip or vote is rewritten."""
    with changing(model.project_id):
        if into:
            into.refresh_from_db()
            if into.pk == model.pk:
                raise UserError("A model cannot be merged into itself.")
            if into.merged_into:
                raise UserError(
                    f"{into.name} is itself merged into {into.merged_into.name}. Choose that one."
                )
            if alias := model.aliases.first():
                raise UserError(f"{alias.name} is merged into {model.name}. Separate those two first.")
        model.merged_into = into
        model.save(update_fields=["merged_into"])


def edit_model(model: VideoModel, changes: Mapping[str, Any]) -> None:
    """Any of `name`, `hidden` and `merged_into`; all of them happen, or none."""
    with changing(model.project_id):
        rename(model, changes.get("name", model.name))
        set_hidden(model, changes.get("hidden", model.hidden))
        if changes.get("merged_into", model.merged_into) != model.merged_into:
            merge_model(model, changes["merged_into"])


def _frames(task: Task, type: str, changes: Mapping[str, Any]) -> dict[str, str]:
    frames = {}
    for field, needed in (("first_frame", type != TaskType.T2V), ("last_frame", type == TaskType.FLT)):
        label = field.replace("_", " ")
        if upload := changes.get(field):
            if not needed:
                raise UserError(f"A task of type {type} has no {label}. Choose another type.")
            frames[field] = store_picture(upload.read(MAX_PICTURE_BYTES + 1))
        elif type != task.type and not needed:
            frames[field] = ""
        elif type != task.type and not brief_fields(task.brief)[field]:
            raise UserError(f"A task of type {type} needs a {label}.")
    return frames


def edit_task(task: Task, changes: Mapping[str, Any]) -> Task:
    """A person's edit of a task, or of an unsaved one. Reference frames come as open files."""
    name, type = changes.get("name", task.name), changes.get("type", task.type)
    frames = _frames(task, type, changes)
    texts = {field: changes[field] for field in ("prompt", "rubric") if field in changes}
    tags = changes.get("tags")
    with changing(task.project_id):
        if task.pk:
            rename(task, name)
        saved = save_task(
            task.project,
            task.name if task.pk else _free_name(task, name),
            type=type,
            tags=tags and {clean_name(tag, "tag"): text for tag, text in tags.items()},
            written_by=credit(task.brief, texts),
            **texts,
            **frames,
        )
        set_hidden(saved, changes.get("hidden", saved.hidden))
    return saved


def delete(row: Task | VideoModel, typed_name: str) -> None:
    """Its clips, votes and verdicts go with it. Files stay, since the backup refers to them."""
    confirm_deletion(row.name, typed_name)
    with changing(row.project_id):
        row.delete()
