"""A closed study from a file of votes.

It is written in short transactions, so that people can go on voting, and stays hidden until it is whole.
"""

import hashlib
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from secrets import token_hex

import polars as pl
from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model, OuterRef, Subquery
from filelock import FileLock

from accounts.errors import UserError
from accounts.models import Project
from accounts.names import clean_name
from annotation.models import Annotator, Assignment, Choice, Protocol, Status, Study, Vote
from catalog.files.names import name_key
from catalog.linking import link, task_name
from catalog.models import Brief, Task, VideoModel
from catalog.revision import changing

BATCH = 2_000
CHOICES = {"model_a": Choice.LEFT.value, "model_b": Choice.RIGHT.value, "unanswered": Choice.SKIP.value}


def import_study(
    project: Project, name: str, votes: pl.DataFrame, prompts: Mapping[str, str]
) -> tuple[Study, bool]:
    """Also says whether the study is new. `prompts` are for the tasks that the project lacks."""
    name = clean_name(name, "study")
    digest = hashlib.sha256(votes.sort(votes.columns).write_csv().encode()).hexdigest()
    for column in ("rater", "aspect", "phase"):
        cleaned = {text: clean_name(text, column) for text in votes[column].unique() if text}
        votes = votes.with_columns(pl.col(column).replace(cleaned))
    with FileLock(settings.HOME / "tmp" / f"import-votes-{project.pk}.lock"):
        if study := _same_import(project, name, digest):
            return study, False
        for interrupted in project.studies.filter(status=Status.IMPORTING):
            _discard(interrupted)
        votes = link(project, votes, ("_a", "_b"), prompts)
        study = project.studies.create(
            name=f"import {token_hex(8)}",
            status=Status.IMPORTING,
            protocol=Protocol.IMPORTED,
            source_digest=digest,
            aspects=sorted(set(votes["aspect"].unique()) - {""}),
            four_choices=votes["winner"].is_in(["both_good", "both_bad"]).any(),
        )
        with _undone_on_failure(study) as added:
            _add_to_catalog(project, votes, prompts, added)
            _write_votes(study, votes)
            with transaction.atomic():
                _same_import(project, name, "another")
                study.name, study.status = name, Status.CLOSED
                study.save(update_fields=["name", "status"])
    return study, True


def _same_import(project: Project, name: str, digest: str) -> Study | None:
    study = next((study for study in project.studies.all() if name_key(study.name) == name_key(name)), None)
    if study and study.source_digest != digest:
        raise UserError(
            f"There is already a study named {study.name!r}, with other votes. Pick another name."
        )
    return study


@contextmanager
def _undone_on_failure(study: Study) -> Iterator[list[Task | VideoModel]]:
    """Yields a list for the catalog rows that the import adds."""
    added: list[Task | VideoModel] = []
    try:
        yield added
    except BaseException:
        _discard(study)
        for table in (Task, VideoModel):
            ids = [row.pk for row in added if isinstance(row, table)]
            for batch in _batches(len(ids)):
                with changing(study.project_id):
                    table.objects.filter(pk__in=ids[batch], clips=None).delete()
        raise


def _discard(study: Study) -> None:
    ids = list(study.assignments.values_list("pk", flat=True))
    for batch in _batches(len(ids)):
        Assignment.objects.filter(pk__in=ids[batch]).delete()
    study.delete()


def _batches(count: int) -> Iterator[slice]:
    """Rests between batches, because another process gets SQLite's lock only by finding it free."""
    for start in range(0, count, BATCH):
        began = time.monotonic()
        yield slice(start, start + BATCH)
        if connection.vendor == "sqlite" and start + BATCH < count:
            time.sleep((time.monotonic() - began) / 2)


def _add_to_catalog(
    project: Project, votes: pl.DataFrame, prompts: Mapping[str, str], added: list[Task | VideoModel]
) -> None:
    models = {*votes["model_a"].unique(), *votes["model_b"].unique()}
    models -= set(project.video_models.values_list("name", flat=True))
    with changing(project.pk):
        added += VideoModel.objects.bulk_create(VideoModel(project=project, name=n) for n in sorted(models))
    prompts = {task_name(task): prompt for task, prompt in prompts.items()}
    names = sorted(set(votes["task"].unique()) - {"", *project.tasks.values_list("name", flat=True)})
    for batch in _batches(len(names)):
        with changing(project.pk):
            tasks = Task.objects.bulk_create(Task(project=project, name=name) for name in names[batch])
            added += tasks
            Brief.objects.bulk_create(
                Brief(task=task, prompt=prompts[task.name], imported=True)
                for task in tasks
                if task.name in prompts
            )
            brief = Subquery(Brief.objects.filter(task=OuterRef("pk")).values("pk"))
            Task.objects.filter(pk__in=[task.pk for task in tasks]).update(brief=brief)


def _write_votes(study: Study, votes: pl.DataFrame) -> None:
    raters = votes["rater"].unique(maintain_order=True)
    people = [Annotator(study=study, name=name, number=number) for number, name in enumerate(raters)]
    for batch in _batches(len(people)):
        Annotator.objects.bulk_create(people[batch])
    models = dict(study.project.video_models.values_list("name", "pk"))
    tasks = dict(study.project.tasks.values_list("name", "pk"))
    assignments = votes.select(
        "aspect",
        "phase",
        annotator_id=pl.col("rater").replace_strict({person.name: person.pk for person in people}),
        task_id=pl.col("task").replace_strict(tasks | {"": None}, return_dtype=pl.Int64),
        left_model_id=pl.col("model_a").replace_strict(models),
        right_model_id=pl.col("model_b").replace_strict(models),
        left_clip_id="clip_id_a",
        right_clip_id="clip_id_b",
        left_name="clip_a",
        right_name="clip_b",
    )
    study.video_models.set({*assignments["left_model_id"].unique(), *assignments["right_model_id"].unique()})
    choices = votes.select(choice=pl.col("winner").replace(CHOICES))
    for batch in _batches(len(votes)):
        with transaction.atomic():
            _insert(Assignment(study=study), rows := assignments[batch])
            newest = study.assignments.order_by("-pk").values_list("pk", flat=True)[: len(rows)]
            _insert(Vote(), choices[batch].with_columns(assignment_id=pl.Series(sorted(newest))))


def _insert(defaults: Model, rows: pl.DataFrame) -> None:
    """Ten times as fast as bulk_create. Columns that `rows` lacks take their values from `defaults`."""
    fixed = {
        field.column: field.get_db_prep_save(getattr(defaults, field.attname), connection)
        for field in defaults._meta.concrete_fields
        if field.column not in rows.columns and not field.primary_key
    }
    columns = [connection.ops.quote_name(str(column)) for column in (*rows.columns, *fixed)]
    marks, rest = ", ".join(["%s"] * len(columns)), tuple(fixed.values())
    with connection.cursor() as cursor:
        statement = f"INSERT INTO {defaults._meta.db_table} ({', '.join(columns)}) VALUES ({marks})"
        cursor.executemany(statement, [row + rest for row in rows.iter_rows()])
