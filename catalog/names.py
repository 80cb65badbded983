"""The names that results show, and the rows that names in a file stand for."""

from collections.abc import Iterable
from typing import TypeVar

from accounts.models import Project
from catalog.files.names import name_key
from catalog.models import Clip, Task, VideoModel

Named = TypeVar("Named", Task, VideoModel)


def merged_ids(project: Project) -> dict[int, int]:
    """Each model's id, to the id of the model that it counts as. Merges never form chains."""
    return {pk: target or pk for pk, target in project.video_models.values_list("pk", "merged_into")}


def model_names(project: Project, *, hidden: bool = True) -> dict[int, str]:
    """Each model's id, to the name that it is shown under. `hidden=False` leaves hidden models out."""
    models = project.video_models.in_bulk()
    shown = {pk: models[model.merged_into_id or pk] for pk, model in models.items()}
    return {
        pk: model.name for pk, model in shown.items() if hidden or not (model.hidden or models[pk].hidden)
    }


def task_names(project: Project, *, hidden: bool = True) -> dict[int, str]:
    tasks = project.tasks.all() if hidden else project.tasks.filter(hidden=False)
    return dict(tasks.values_list("pk", "name"))


def clip_names(project: Project) -> dict[int, str]:
    """A replaced clip is not the one that now has its name, so its id is added."""
    clips = Clip.objects.filter(model__project=project)
    rows = clips.values_list("pk", "model__name", "task__name", "sample", "replaced")
    return {
        pk: f"{model}/{task}/{sample}{f'@{pk}' if replaced else ''}"
        for pk, model, task, sample, replaced in rows
    }


def by_name(rows: Iterable[Named]) -> dict[str, Named]:
    """Rows by `name_key`. A renamed row still answers to the name that it was imported under."""
    rows = list(rows)
    earlier = {name_key(row.imported_as): row for row in rows if row.imported_as}
    return earlier | {name_key(row.name): row for row in rows}
