"""Which of a judge's stored answers still speak of the catalog as it is now."""

import hashlib

import polars as pl

from accounts.models import Project
from catalog.files.names import name_key
from catalog.models import Brief, Clip, Exclusion, Task, VideoModel
from judging.models import Judge, Mode


def ranked_names(project: Project) -> dict[str, str | None]:
    """From each model's name to the name that it is ranked under, or None if it is hidden."""
    models = {model.pk: model for model in VideoModel.objects.filter(project=project).order_by("pk")}
    ranked = {model.name: models[model.merged_into_id or model.pk] for model in models.values()}
    return {name: None if model.hidden else model.name for name, model in ranked.items()}


def clip_table(project: Project) -> pl.DataFrame:
    """Every clip that is not hidden or excluded, with its names."""
    decisions = Exclusion.objects.filter(clip__task__project=project).order_by("pk")
    excluded = dict(decisions.values_list("clip", "excluded"))
    names = ranked_names(project)
    clips = Clip.objects.filter(task__project=project, task__hidden=False).order_by("pk")
    rows = [
        (pk, task, names[model], f"{model}/{task}/{sample}", replaced)
        for pk, task, model, sample, replaced in clips.values_list(
            "pk", "task__name", "model__name", "sample", "replaced"
        )
        if names[model] and not excluded.get(pk)
    ]
    schema = {"id": pl.Int64, "task": pl.String, "model": pl.String, "clip": pl.String, "old": pl.Boolean}
    return pl.DataFrame(rows, schema, orient="row")


def current_briefs(project: Project, judge: Judge) -> list[int]:
    """The briefs that read to this judge as their task's latest does. An undone edit costs nothing."""
    shown = ["task", "prompt", "first_frame", "last_frame"] + ["rubric"] * (judge.mode != Mode.NO_RUBRIC)
    rows = list(Brief.objects.filter(task__project=project).values_list("pk", "task__brief", *shown))
    latest = {tuple(content) for pk, newest, *content in rows if pk == newest}
    return [pk for pk, _, *content in rows if tuple(content) in latest]


def under_catalog_names(project: Project, frame: pl.DataFrame, *model_columns: str) -> pl.DataFrame:
    """An imported frame, with the catalog's spellings, merges and hidden things applied."""
    tasks = Task.objects.filter(project=project).values_list("name", "hidden")
    task_names = {name: None if hidden else name for name, hidden in tasks}
    for column, names in [("task", task_names), *((name, ranked_names(project)) for name in model_columns)]:
        known = {name_key(name): shown for name, shown in names.items()}
        spelled = {name: known.get(name_key(name), name) for name in frame[column].unique()}
        frame = frame.with_columns(pl.col(column).replace_strict(spelled, return_dtype=pl.String))
    return frame.drop_nulls(["task", *model_columns])


def catalog_stamp(project: Project) -> str:
    """Changes whenever anything that the functions above read does."""
    clips = Clip.objects.filter(task__project=project)
    state = (
        list(Task.objects.filter(project=project).order_by("pk").values_list("name", "brief", "hidden")),
        ranked_names(project),
        clips.count(),
        list(clips.filter(replaced=True).order_by("pk").values_list("pk", flat=True)),
        Exclusion.objects.filter(clip__task__project=project).count(),
    )
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]
