"""Importing a table into a project: what the commands, the page and the API share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import polars as pl
from django.db import transaction

from accounts.errors import UserError
from accounts.models import Project
from accounts.names import clean_name
from annotation.importing import import_study
from annotation.models import Study
from catalog.files.names import name_key
from catalog.files.reference import read_reference
from catalog.files.scores import load_scores
from catalog.files.sources import Source, source_name
from catalog.files.votes import load_votes
from judging.importing import import_scores, import_verdicts, share_in_both_orders
from judging.models import Judge
from reports.models import Reference
from reports.references import store_reference

RESULTS = {"votes": "study", "verdicts": "judge", "scores": "judge", "reference": "reference"}


class Kind(StrEnum):
    VOTES = "votes"
    VERDICTS = "verdicts"
    SCORES = "scores"
    REFERENCE = "reference"


@dataclass(frozen=True)
class Upload:
    kind: Kind
    file: Source
    name: str
    columns: dict[str, str]
    labels: dict[str, str] = field(default_factory=dict)
    both_orders: bool = False
    ratings: bool = False


@dataclass(frozen=True)
class Receipt:
    kind: Kind
    names: list[str]  # Of the study, the reference, or each judge.
    ids: list[int]
    created: bool  # False when the project already had exactly this.
    rows: int
    models: int
    tasks: int
    notes: list[str]

    @property
    def summary(self) -> str:
        where = f"the {RESULTS[self.kind]}{'s' * (len(self.names) > 1)} {', '.join(map(repr, self.names))}"
        if not self.created:
            return f"Nothing changed: this file is already in the project as {where}."
        if self.kind is Kind.REFERENCE:
            return f"Imported a ranking of {self.models:,} models as {where}."
        counts = f"{self.kind}: {self.rows:,}, models: {self.models:,}, tasks: {self.tasks:,}"
        return f"Imported {where} ({counts})."


def import_table(project: Project, upload: Upload) -> Receipt:
    """All of the file or none of it. A repeat changes nothing, and other data is never replaced."""
    name = clean_name(upload.name, RESULTS[upload.kind])
    if upload.both_orders and upload.kind is not Kind.VERDICTS:
        raise UserError("Only a judge's verdicts can be in both orders.")
    if upload.ratings and upload.kind is not Kind.SCORES:
        raise UserError("Only scores can be ratings.")
    importers = {
        Kind.VOTES: _votes,
        Kind.VERDICTS: _verdicts,
        Kind.SCORES: _scores,
        Kind.REFERENCE: _reference,
    }
    return importers[upload.kind](project, name, upload)


def _receipt(
    kind: Kind,
    stored: Sequence[Study | Judge | Reference],
    created: bool,
    frame: pl.DataFrame,
    notes: list[str],
) -> Receipt:
    models = pl.concat(column.unique() for column in frame.select("^model.*$")).n_unique()
    tasks = len(set(frame["task"].unique()) - {""}) if "task" in frame.columns else 0
    if "winner" in frame.columns and (unanswered := len(frame.filter(winner="unanswered"))):
        notes = [*notes, f"Unanswered rows, which are stored and left out of every ranking: {unanswered:,}."]
    return Receipt(
        kind,
        [row.name for row in stored],
        [row.pk for row in stored],
        created,
        len(frame),
        models,
        tasks,
        notes,
    )


def _votes(project: Project, name: str, upload: Upload) -> Receipt:
    votes = load_votes(upload.file, columns=upload.columns, labels=upload.labels)
    if votes.both_orders:
        raise UserError(f"{votes.table.name} holds judges' verdicts in both orders. Import it as verdicts.")
    study, created = import_study(project, name, votes.frame, votes.prompts())
    return _receipt(upload.kind, [study], created, votes.frame, votes.notes)


def _verdicts(project: Project, name: str, upload: Upload) -> Receipt:
    verdicts = load_votes(upload.file, columns=upload.columns, labels=upload.labels)
    both_orders, notes = upload.both_orders or verdicts.both_orders, verdicts.notes
    judges, created = import_verdicts(
        project, name, verdicts.frame, verdicts.prompts(), source=verdicts.table.name, both_orders=both_orders
    )
    if not both_orders and any(judge.both_orders for judge in judges):
        notes = [*notes, "These pairs were judged in both orders, so each pair's two verdicts are joined."]
    elif not both_orders and share_in_both_orders(verdicts.frame) > 0.95:
        notes = [*notes, "Pairs repeat, in both orders. Without --both-orders, each row counts alone."]
    return _receipt(upload.kind, judges, created, verdicts.frame, notes)


def _scores(project: Project, name: str, upload: Upload) -> Receipt:
    scores, notes = load_scores(upload.file, columns=upload.columns)
    judges, created = import_scores(
        project, name, scores, source=source_name(upload.file), ratings=upload.ratings
    )
    return _receipt(upload.kind, judges, created, scores, notes)


def _reference(project: Project, name: str, upload: Upload) -> Receipt:
    ranking = read_reference(upload.file, columns=upload.columns)
    with transaction.atomic():
        Project.objects.select_for_update().get(pk=project.pk)
        known = next(
            (other for other in project.references.all() if name_key(other.name) == name_key(name)), None
        )
        if known and known.entries != ranking.to_dicts():
            raise UserError(
                f"There is already another reference named {known.name!r}. Delete it, or pick another name."
            )
        reference = known or store_reference(project, name, ranking)
    return _receipt(upload.kind, [reference], not known, ranking, [])
