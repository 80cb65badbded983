"""A judge's results, as the frames that files are read into."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from accounts.errors import UserError
from accounts.models import Project
from catalog.files.comparisons import COLUMNS
from catalog.models import Sampling
from catalog.revision import revision
from judging.currency import clip_table, is_current
from judging.imported import imported_frame
from judging.models import Gives, Judge, Round, Score, Verdict, Winner

TABLES: dict[str, Any] = {Gives.VERDICTS: Verdict, Gives.SCORES: Score}
CHUNK = 5_000  # On SQLite, a vote waits for the read that is under way.
SCORE_COLUMNS = ("task", "model", "clip", "aspect", "score")


@dataclass(frozen=True)
class Tally:
    """Counts of single answers, so a pair in both orders counts twice."""

    answered: int
    failed: int
    outdated: int  # About a clip or a brief that has since changed. Left out of every result.
    cost: float | None  # Dollars behind the answered and failed; None if unknown or imported.


def readings_of(judge: Judge) -> QuerySet[Any]:
    return TABLES[judge.gives].objects.filter(judge=judge)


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
    catalog = revision(project.pk)
    return {judge.pk: f"{judge.name}:{judge.newest}:{catalog}" for judge in _with_newest(project)}


def _stored(project: Project, judge: Judge) -> pl.DataFrame:
    own = {"score": pl.Float64} if judge.gives == Gives.SCORES else {"clip_b": pl.Int64, "winner": pl.String}
    schema = {"id": pl.Int64, "brief": pl.Int64, "clip_a": pl.Int64, "aspect": pl.String, "cost": pl.Float64}
    schema |= {"wording": pl.Int64, "call": pl.String} | own
    rows = readings_of(judge).filter(project=project).order_by("pk").values_list(*schema)
    chunks = [pl.DataFrame(schema=schema)]
    with connection.cursor() as cursor:  # Twice as fast as the ORM's own iterator.
        while len(chunks) == 1 or len(chunks[-1]) == CHUNK:
            after = chunks[-1]["id"].last() or 0
            cursor.execute(*rows.filter(pk__gt=after)[:CHUNK].query.sql_with_params())
            found = cursor.fetchall()
            columns = {name: list(map(itemgetter(place), found)) for place, name in enumerate(schema)}
            chunks.append(pl.DataFrame(columns, schema))
    return pl.concat(chunks)


def readings(project: Project, judge: Judge) -> pl.DataFrame:
    """A judge's own rows on clips that are in use, with ids and names, and `outdated` marked."""
    frame, clips = _stored(project, judge), clip_table(project, judge)
    sides = "a" if judge.gives == Gives.SCORES else "ab"
    for side in sides:
        names = {"id": f"clip_{side}", "model": f"model_{side}", "clip": f"name_{side}", "old": f"old_{side}"}
        named = clips.drop("task" if side == "b" else []).rename(names)
        frame = frame.join(named, on=f"clip_{side}", maintain_order="left")
    asked = pl.struct("aspect", *(f"clip_{side}" for side in sides))
    outdated = pl.any_horizontal(pl.col("^old_.$")) | ~is_current(project, judge)
    frame = frame.with_columns(outdated=outdated)
    # One row for each question: the newest that is current, or else the newest.
    return frame.sort(~pl.col("outdated"), "id").filter(asked.is_last_distinct())


def _is_thin(project: Project, judge: Judge, verdicts: pl.DataFrame) -> bool:
    """Whether the judge was asked adaptively, and a full run has not filled the gaps since."""
    rounds = Round.objects.filter(run__project=project, run__judges=judge, run__spec__design="adaptive")
    dealt = {
        clip
        for pairs in rounds.values_list("pairs", flat=True)
        for pair in pairs.get(str(judge.pk), ())
        for clip in pair
    }
    if not dealt:
        return False
    # A model or a task that came later, as through anchors, is no gap of the adaptive run's.
    reached = verdicts.filter(pl.col("clip_a").is_in(dealt))
    task, model = (reached[name].implode() for name in ("task", "model_a"))
    verdicts = verdicts.filter(pl.col("task").is_in(task), pl.col("model_a", "model_b").is_in(model))
    seen = pl.col("task").is_in(task), pl.col("model").is_in(model)
    tasks = clip_table(project, judge).filter(~pl.col("old"), *seen).group_by("task")
    models, clips = tasks.agg(pl.col("model").n_unique(), pl.len()).drop("task").to_numpy().T
    return bool(len(verdicts) < (clips if judge.sampling == Sampling.MATCHED else models) @ (models - 1))


def designs_of(project: Project, judges: Sequence[Judge]) -> set[str]:
    """Of these judges' runs in the project."""
    return set(project.runs.filter(judges__in=judges).values_list("spec__design", flat=True))


def judge_results(project: Project, judge: Judge) -> tuple[pl.DataFrame, Tally]:
    """The judge's verdicts or scores, and their counts, from one reading."""
    scores = judge.gives == Gives.SCORES
    outdated, cost = 0, None
    if judge.is_imported:
        frame = imported_frame(project, judge)
    else:
        everything = readings(project, judge)
        frame = everything.filter(~pl.col("outdated"))
        outdated = len(everything) - len(frame)
        paid = frame.unique("call", keep="last", maintain_order=True)["cost"]  # Identical clips share a call.
        cost = None if paid.has_nulls() else float(paid.sum())
        thin = not scores and _is_thin(project, judge, frame)
        names = {"model": "model_a", "clip": "name_a"} if scores else {"clip_a": "name_a", "clip_b": "name_b"}
        frame = frame.with_columns(**names, phase=pl.lit("efficient" if thin else ""))
    if scores:
        failed = frame["score"].null_count()
        return frame.drop_nulls("score").select(SCORE_COLUMNS), Tally(
            len(frame) - failed, failed, outdated, cost
        )
    merged = pl.col("model_a") == pl.col("model_b")
    frame = frame.filter(~merged).with_columns(rater=pl.lit(judge.name)).select(COLUMNS)
    failed = int((frame["winner"] == Winner.UNANSWERED.value).sum())
    return frame, Tally(len(frame) - failed, failed, outdated, cost)


def judge_verdicts(project: Project, judge: Judge) -> pl.DataFrame:
    """The frame of `catalog.files.votes`. A call that failed is `unanswered`."""
    if judge.gives != Gives.VERDICTS:
        raise UserError(f"The judge {judge.name!r} scores single clips, and has no verdicts on pairs.")
    return judge_results(project, judge)[0]


def judge_scores(project: Project, judge: Judge) -> pl.DataFrame:
    """The frame of `catalog.files.scores`. A call that failed has no row."""
    if judge.gives != Gives.SCORES:
        raise UserError(f"The judge {judge.name!r} compares pairs, and has no scores for single clips.")
    return judge_results(project, judge)[0]


def tally(project: Project, judge: Judge) -> Tally:
    return judge_results(project, judge)[1]
