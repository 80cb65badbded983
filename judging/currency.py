"""Which of a judge's stored answers still speak of the catalog as it is now."""

import polars as pl

from accounts.models import Project
from catalog.aspects.built_in import BUILT_IN
from catalog.aspects.finding import guideline_of
from catalog.models import Brief, Clip, Sampling
from catalog.names import model_names, task_names
from catalog.selection import excluded_ids, lineups
from judging.models import Judge, Mode
from judging.showing import closing_text


def clip_table(project: Project, judge: Judge) -> pl.DataFrame:
    """Every clip that is not hidden or excluded, with its names. `old` ones have been superseded."""
    excluded, tasks = excluded_ids(project), task_names(project, hidden=False)
    models = model_names(project, hidden=False)
    clips = Clip.objects.filter(model__project=project)
    rows = [
        (pk, tasks[task], models[model], f"{own_name}/{tasks[task]}/{sample}", replaced)
        for pk, task, model, own_name, sample, replaced in clips.values_list(
            "pk", "task", "model", "model__name", "sample", "replaced"
        )
        if task in tasks and model in models and pk not in excluded
    ]
    schema = {"id": pl.Int64, "task": pl.String, "model": pl.String, "clip": pl.String, "old": pl.Boolean}
    table = pl.DataFrame(rows, schema, orient="row")
    if judge.sampling == Sampling.BEST:
        kept = [clip.id for lineup in lineups(project, Sampling.BEST) for clip in lineup.clips.values()]
        table = table.with_columns(old=~pl.col("id").is_in(kept))
    return table


def current_briefs(project: Project, judge: Judge) -> list[int]:
    """The briefs that read to this judge as their task's latest does. An undone edit costs nothing."""
    shown = ["task", "prompt", "first_frame", "last_frame"] + ["rubric"] * (judge.mode != Mode.NO_RUBRIC)
    shown = shown[:2] if judge.aspects else shown
    rows = list(Brief.objects.filter(task__project=project).values_list("pk", "task__brief", *shown))
    latest = {tuple(content) for pk, newest, *content in rows if pk == newest}
    return [pk for pk, _, *content in rows if tuple(content) in latest]


def is_current(project: Project, judge: Judge) -> pl.Expr:
    """Of a reading's `brief`, `aspect` and `wording`: whether the judge would be told the same today."""
    same_brief = pl.col("brief").is_in(current_briefs(project, judge))
    if not judge.aspects:
        return same_brief
    versions = [BUILT_IN[key] for key in judge.aspects if key in BUILT_IN]
    versions += map(guideline_of, project.aspects.filter(key__in=judge.aspects).order_by("pk"))
    latest = {each.key: closing_text(judge, each, "") for each in versions}
    current = [each for each in versions if closing_text(judge, each, "") == latest[each.key]]
    version = pl.format("{} {}", "aspect", pl.col("wording").fill_null(0))
    names = {f"{each.key} {each.version_id or 0}": each.reads_prompt for each in current}
    needs_prompt = version.replace_strict(names, default=None, return_dtype=pl.Boolean)
    return needs_prompt.is_not_null() & (same_brief | ~needs_prompt)
