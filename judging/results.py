"""A judge's results, as the frames that files are read into."""

from dataclasses import dataclass
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from accounts.errors import UserError
from accounts.models import Project
from catalog.files.comparisons import COLUMNS
from judging.currency import catalog_stamp, clip_table, current_briefs, under_catalog_names
from judging.imported import imported_frame
from judging.models import Gives, Judge, Score, Verdict, Winner

CHUNK = 20_000
SCORE_COLUMNS = ("task", "model", "clip", "aspect", "score")


@dataclass(frozen=True)
class Tally:
    """Counts of single answers, so a pair in both orders counts twice."""

    answered: int
    failed: int
    outdated: int  # About a clip or a brief that has since changed. Left out of every result.
    cost: float | None  # Dollars behind the answered and failed; None if unknown or imported.


def readings_of(judge: Judge) -> QuerySet[Verdict] | QuerySet[Score]:
    return (
        Score.objects.filter(judge=judge)
        if judge.gives == Gives.SCORES
        else Verdict.objects.filter(judge=judge)
    )


def _with_newest(project: Project) -> QuerySet[Any]:
    newest = (
        Subquery(table.objects.filter(project=project, judge=OuterRef("pk")).order_by("-pk").values("pk")[:1])
        for table in (Verdict, Score)
    )
    judges = Judge.objects.annotate(newest=Coalesce(*newest))
    return judges.filter(Q(project=project) | Q(newest__isnull=False)).order_by("name")


def judges_with_results(project: Project) -> list[Judge]:
    return list(_with_newest(project))


def revisions(project: Project) -> dict[int, str]:
    """For each judge with results, a stamp that changes whenever they do."""
    catalog = catalog_stamp(project)
    return {judge.pk: f"{judge.name}:{judge.newest}:{catalog}" for judge in _with_newest(project)}


def _stored(project: Project, judge: Judge) -> pl.DataFrame:
    own = {"score": pl.Float64} if judge.gives == Gives.SCORES else {"clip_b": pl.Int64, "winner": pl.String}
    schema = {"id": pl.Int64, "brief": pl.Int64, "clip_a": pl.Int64, "aspect": pl.String, "cost": pl.Float64}
    schema |= own
    rows = readings_of(judge).filter(project=project).order_by("pk").values_list(*schema)
    chunks = [pl.DataFrame(schema=schema)]
    with connection.cursor() as cursor:  # Twice as fast as the ORM's own iterator.
        while len(chunks) == 1 or len(chunks[-1]) == CHUNK:
            after = chunks[-1]["id"].last() or 0
            cursor.execute(*rows.filter(pk__gt=after)[:CHUNK].query.sql_with_params())
            chunks.append(
                pl.DataFrame(
                    dict(zip(schema, zip(*cursor.fetchall(), strict=True), strict=False)) or None, schema
                )
            )
    return pl.concat(chunks)


def readings(project: Project, judge: Judge) -> pl.DataFrame:
    """A judge's own rows on clips that are in use, with ids and names, and `outdated` marked."""
    frame, clips = _stored(project, judge), clip_table(project)
    sides = "a" if judge.gives == Gives.SCORES else "ab"
    for side in sides:
        names = {"id": f"clip_{side}", "model": f"model_{side}", "clip": f"name_{side}", "old": f"old_{side}"}
        named = clips.drop("task" if side == "b" else []).rename(names)
        frame = frame.join(named, on=f"clip_{side}", maintain_order="left")
    asked = pl.struct("aspect", *(f"clip_{side}" for side in sides))
    outdated = pl.any_horizontal(pl.col("^old_.$")) | ~pl.col("brief").is_in(current_briefs(project, judge))
    frame = frame.with_columns(outdated=outdated)
    # One row for each question: the newest that is current, or else the newest.
    return frame.sort(~pl.col("outdated"), "id").filter(asked.is_last_distinct())


def judge_verdicts(project: Project, judge: Judge) -> pl.DataFrame:
    """The frame of `catalog.files.votes`. A call that failed is `unanswered`."""
    if judge.gives != Gives.VERDICTS:
        raise UserError(f"The judge {judge.name!r} scores single clips, and has no verdicts on pairs.")
    if judge.is_imported:
        frame = under_catalog_names(project, imported_frame(judge), "model_a", "model_b")
    else:
        frame = readings(project, judge).filter(~pl.col("outdated"))
        frame = frame.with_columns(clip_a="name_a", clip_b="name_b", phase=pl.lit(""))
    merged = pl.col("model_a") == pl.col("model_b")
    return frame.filter(~merged).with_columns(rater=pl.lit(judge.name)).select(COLUMNS)


def judge_scores(project: Project, judge: Judge) -> pl.DataFrame:
    """The frame of `catalog.files.scores`. A call that failed has no row."""
    if judge.gives != Gives.SCORES:
        raise UserError(f"The judge {judge.name!r} compares pairs, and has no scores for single clips.")
    if judge.is_imported:
        return under_catalog_names(project, imported_frame(judge), "model").select(SCORE_COLUMNS)
    frame = readings(project, judge).filter(~pl.col("outdated")).drop_nulls("score")
    return frame.with_columns(model="model_a", clip="name_a").select(SCORE_COLUMNS)


def tally(project: Project, judge: Judge) -> Tally:
    failure = (
        pl.col("score").is_null()
        if judge.gives == Gives.SCORES
        else pl.col("winner") == Winner.UNANSWERED.value
    )
    if judge.is_imported:
        frame = (judge_scores if judge.gives == Gives.SCORES else judge_verdicts)(project, judge)
        outdated, cost = 0, None
    else:
        everything = readings(project, judge)
        frame = everything.filter(~pl.col("outdated"))
        outdated = len(everything) - len(frame)
        cost = None if frame["cost"].has_nulls() else float(frame["cost"].sum())
    failed = len(frame.filter(failure))
    return Tally(len(frame) - failed, failed, outdated, cost)
