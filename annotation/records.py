"""A study's votes, as the frame that results are computed from and that is exported."""

import hashlib
from collections import defaultdict
from functools import lru_cache

import polars as pl
from django.db import connection
from django.db.models import Count, F, Sum

from accounts.models import Project
from annotation.left_out import left_out_of
from annotation.models import Ending, Study
from annotation.questions import CHECK_PHASES, OUTCOMES
from annotation.studies import studies_of
from catalog.files.comparisons import COLUMNS
from catalog.files.labels import WINNERS
from catalog.names import clip_names, model_names, task_names
from catalog.revision import revision

ROWS_PER_READ = 20_000  # On SQLite, a long read would hold up votes.
WINNER_OF = {str(choice): WINNERS[outcome] for choice, outcome in OUTCOMES.items()}
NUMBERS = ("id", "annotator", "task", "left_model", "right_model", "left_clip", "right_clip")
TEXTS = ("left_name", "right_name", "aspect", "phase", "vote__choice")
BASIC = dict.fromkeys((*NUMBERS, "vote__undo"), pl.Int64) | dict.fromkeys(TEXTS, pl.String)
DETAILS = dict.fromkeys(("position", "repeats", "check_pair"), pl.Int64) | {
    "vote__seconds": pl.Float64,
    "vote__watched": pl.Float64,
    "vote__note": pl.String,
}


def vote_rows(study: Study, *, details: bool = False) -> pl.DataFrame:
    """Every vote ever cast, oldest first, with ids in place of names."""
    schema = BASIC | DETAILS if details else BASIC
    voted = study.assignments.filter(vote__isnull=False).order_by("pk").values_list(*schema)
    chunks, after = [], 0
    with connection.cursor() as cursor:
        while True:
            cursor.execute(*voted.filter(pk__gt=after)[:ROWS_PER_READ].query.sql_with_params())
            rows = cursor.fetchall()
            chunks.append(pl.DataFrame(rows, schema, orient="row"))
            if len(rows) < ROWS_PER_READ:
                return pl.concat(chunks).rename(lambda name: name.removeprefix("vote__"))
            after = rows[-1][0]


def study_votes(study: Study, everything: bool = False) -> pl.DataFrame:
    """The votes that count. A skip or a broken clip is `unanswered`.

    `everything` adds checks, undone votes, excluded annotators and clips, and hidden tasks and models,
    with more columns, of which `left_out` says why a vote does not count.
    """
    project, rows = study.project, vote_rows(study, details=everything)
    people = list(study.annotators.values_list("pk", "name", "excluded"))
    models, tasks, clips = model_names(project), task_names(project), clip_names(project)
    votes = rows.with_columns(
        model_a=_named("left_model", models),
        model_b=_named("right_model", models),
        rater=_named("annotator", {pk: name for pk, name, _ in people}),
        winner=pl.col("choice").replace_strict(WINNER_OF, default="unanswered", return_dtype=pl.String),
        clip_a=_named("left_clip", clips, otherwise=pl.col("left_name")),
        clip_b=_named("right_clip", clips, otherwise=pl.col("right_name")),
    )
    reasons = {
        "undone": pl.col("undo").is_not_null(),
        "check": pl.col("phase").is_in([phase.value for phase in CHECK_PHASES]),
        "annotator excluded": pl.col("annotator").is_in([pk for pk, _, excluded in people if excluded]),
        **catalog_reasons(project),
        "models merged": pl.col("model_a") == pl.col("model_b"),
    }
    task = _named("task", tasks)
    if not everything:
        return votes.filter(~pl.any_horizontal(*reasons.values())).with_columns(task=task).select(COLUMNS)
    left_out = pl.coalesce(*(pl.when(holds).then(pl.lit(why)) for why, holds in reasons.items()), pl.lit(""))
    votes = votes.with_columns(task=task, left_out=left_out)
    return votes.select(*COLUMNS, "left_out", "choice", "seconds", "watched", "note")


def catalog_reasons(project: Project) -> dict[str, pl.Expr]:
    """The catalog's reasons to leave a vote out, and whether each holds for a row of `vote_rows`."""
    out = left_out_of(project)

    def among(ids: set[int], *columns: str) -> pl.Expr:
        return pl.any_horizontal(pl.col(*columns).is_in(list(ids))).fill_null(False)

    return {
        "task hidden": among(out.tasks, "task"),
        "model hidden": among(out.models, "left_model", "right_model"),
        "clip excluded": among(out.clips, "left_clip", "right_clip"),
    }


def _named(column: str, names: dict[int, str], otherwise: pl.Expr | None = None) -> pl.Expr:
    default = pl.lit("") if otherwise is None else otherwise
    return pl.col(column).replace_strict(names, default=default, return_dtype=pl.String) if names else default


def revisions(project: Project) -> dict[int, str]:
    """A stamp for each study, which changes whenever anything computed from its votes may."""
    catalog = revision(project.pk)
    studies = studies_of(project).annotate(people=Count("annotators"), sum=Sum("annotators__stamp"))
    return {
        pk: hashlib.sha256(f"{pk} {stamps} {catalog}".encode()).hexdigest()[:24]
        for pk, *stamps in studies.values_list("pk", "stamp", "people", "sum")
    }


def endings_of(study: Study) -> dict[tuple[int, int], str]:
    """Why the work stopped, by annotator id and lineup id."""
    current = Ending.objects.filter(lineup__study=study, edition=F("lineup__edition"))
    return {(who, where): why for who, where, why in current.values_list("annotator", "lineup", "reason")}


def finished(study: Study) -> set[tuple[str, str]] | None:
    """The annotators and tasks, by name, whose work has ended. An imported study cannot say."""
    if study.imported:
        return None
    ended, people = endings_of(study), dict(study.annotators.values_list("pk", "name"))
    task_of, live = {}, defaultdict[str, list[int]](list)
    for pk, task, clips, gone in study.lineups.values_list("pk", "task__name", "clips", "gone"):
        task_of[pk] = task
        live[task] += [pk] * (len(clips) - len(gone) > 1)
    return {
        (people[who], task_of[where])
        for who, where in ended
        if all((who, sample) in ended for sample in live[task_of[where]])
    }


def vote_counts(project: Project) -> dict[int, int]:
    """By study id, the votes that count and that rank a pair."""
    stamps = revisions(project)
    return {study.pk: _vote_count(study, stamps.get(study.pk, "")) for study in studies_of(project)}


@lru_cache(maxsize=256)
def _vote_count(study: Study, revision: str) -> int:
    return int((study_votes(study)["winner"] != "unanswered").sum())
