"""Renaming, merging, hiding and deleting tasks and models."""

from accounts.deletion import confirm_deletion
from accounts.errors import UserError
from accounts.models import Project
from accounts.names import clean_name
from catalog.briefs import save_task
from catalog.files.names import name_key
from catalog.models import Task, VideoModel
from catalog.revision import changing


def _free_name(row: Task | VideoModel, name: str) -> str:
    kind = "task" if isinstance(row, Task) else "model"
    name = clean_name(name, kind)
    others = type(row).objects.filter(project=row.project_id).exclude(pk=row.pk or 0)
    if name_key(name) in map(name_key, others.values_list("name", flat=True)):
        advice = " To count the two as one, merge them." if kind == "model" and row.pk else ""
        raise UserError(f"There is already a {kind} called {name!r}.{advice}")
    return name


def create_task(project: Project, name: str) -> Task:
    with changing(project.pk):
        return save_task(project, _free_name(Task(project=project), name))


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


def delete(row: Task | VideoModel, typed_name: str) -> None:
    """Its clips, votes and verdicts go with it. Files stay, since the backup refers to them."""
    confirm_deletion(row.name, typed_name)
    with changing(row.project_id):
        row.delete()
