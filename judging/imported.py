"""Judges whose verdicts or scores came in a file."""

import hashlib
import io

import polars as pl
from django.db import transaction

from accounts.errors import UserError
from accounts.models import Project
from accounts.names import clean_name
from judging.finding import judge_named
from judging.models import Gives, Imported, Judge


def store_imported(
    project: Project,
    name: str,
    frame: pl.DataFrame,
    *,
    source: str,
    both_orders: bool = False,
    ratings: bool = False,
) -> tuple[Judge, bool]:
    """Makes a judge of a frame of votes or scores. Also says if it is new: a repeat changes nothing."""
    name = clean_name(name, "judge")
    gives = Gives.SCORES if "score" in frame.columns else Gives.VERDICTS
    frame = frame.drop("rater", strict=False)
    if ratings and not (frame["score"].is_between(0, 1).all() and (frame["aspect"] != "").all()):
        raise UserError(f"{source} holds no ratings: each row needs an aspect, and a score from 0 to 1.")
    kind = {"both_orders": both_orders, "aspects": sorted(frame["aspect"].unique()) if ratings else []}
    digest = hashlib.sha256(frame.sort(frame.columns).write_csv().encode()).hexdigest()
    table = io.BytesIO()
    frame.write_parquet(table)
    with transaction.atomic():
        Project.objects.select_for_update().get(pk=project.pk)
        if other := judge_named(project, name):
            same_kind = all(getattr(other, field) == value for field, value in kind.items())
            if same_kind and Imported.objects.filter(judge=other, digest=digest):
                return other, False
            raise UserError(
                f"There is already a judge named {other.name!r}. Delete it, or pick another name."
            )
        judge = Judge.objects.create(project=project, name=name, gives=gives, **kind)
        Imported.objects.create(judge=judge, source=source, digest=digest, table=table.getvalue())
    return judge, True


def imported_frame(judge: Judge) -> pl.DataFrame:
    return pl.read_parquet(io.BytesIO(Imported.objects.get(judge=judge).table))
