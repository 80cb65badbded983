"""Making, changing and deleting a study."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from accounts.deletion import confirm_deletion
from accounts.errors import UserError
from accounts.models import Project
from accounts.names import clean_name
from annotation.choosing import with_clips
from annotation.late import take_held
from annotation.lineups import follow_catalog, touch, update_lineups
from annotation.locking import hold_study
from annotation.models import Assignment, Protocol, Status, Study, Undo, Vote
from annotation.models.setup import new_nonce
from annotation.plans import plan_of
from annotation.protocols import OPENERS
from catalog.aspects.finding import aspect_keys, require_aspects
from catalog.files.names import name_key
from catalog.models import Task, VideoModel
from ranking.design.field import check_size
from ranking.design.goal import Aim, Goal
from ranking.errors import RankingError
from ranking.scheduling.constants import read_constants

MAX_WATCH = 600
# The fields of `Study` that a researcher sets, in the form and through the API.
SETTINGS = [
    "name",
    "protocol",
    "constants",
    "aim",
    "top",
    "aim_model",
    "precision",
    "vote_budget",
    "sampling",
    "aspects",
    "four_choices",
    "instructions",
    "min_watch",
    "gold_every",
    "repeat_every",
    "tasks_each",
    "max_participants",
    "completion_code",
    "completion_url",
]
# A change to these would make the votes so far mean something else.
FIXED = ("protocol", "constants", "sampling", "aspects", "four_choices", "seed")
DELETED_AT_ONCE = 5000


def studies_of(project: Project) -> QuerySet[Study]:
    return project.studies.exclude(status=Status.IMPORTING).order_by("pk")


def study_in(project: Project, study_id: int) -> Study:
    study = get_object_or_404(studies_of(project), pk=study_id)
    follow_catalog(study)
    return study


def find_study(project: Project, name: str) -> Study:
    studies = {name_key(study.name): study for study in studies_of(project)}
    if name_key(name) not in studies:
        known = ", ".join(study.name for study in studies.values())
        hint = f"Its studies: {known}." if known else "Make one with `vidjury study create`."
        raise UserError(f"Project {project.name!r} has no study named {name!r}. {hint}")
    return studies[name_key(name)]


@transaction.atomic
def create_study(
    project: Project,
    name: str,
    *,
    tasks: Iterable[Task] | None = None,
    models: Iterable[VideoModel] | None = None,
    open_link: bool = False,
    **settings: Any,
) -> Study:
    """`settings` are fields of `Study`. By default it takes every task and model that has clips."""
    study = Study(project=project, name=name, open_nonce=new_nonce() if open_link else "", **settings)
    _save(study)
    study.tasks.set(with_clips(project.tasks.all()) if tasks is None else tasks)
    study.video_models.set(with_clips(project.video_models.all()) if models is None else models)
    update_lineups(study)
    _check_field(study)
    if not plan_of(study.pk, study.stamp).live:
        raise UserError(
            "There is nothing to compare: none of these tasks has clips from two of these models. "
            "Import clips first, or choose more tasks or models."
        )
    return study


@transaction.atomic
def change_study(
    study: Study,
    *,
    tasks: Iterable[Task] | None = None,
    models: Iterable[VideoModel] | None = None,
    open_link: bool | None = None,
    **settings: Any,
) -> None:
    """Votes already cast stay, also those on a task or model that is taken out."""
    hold_study(study.pk, alone=True)
    touch(study)
    study.refresh_from_db()
    changed = {name for name, value in settings.items() if getattr(study, name) != value}
    if study.imported and (changed - {"name"} or tasks or models or open_link):
        raise UserError("This study was imported from a file. Only its name can change.")
    if fixed := [name for name in FIXED if name in changed]:
        if has_votes(study):
            what = fixed[0].replace("_", " ")
            raise UserError(f"Voting has begun, so the setting {what!r} cannot change. Make a new study.")
        study.assignments.all().delete()
        study.lineups.all().delete()
    for name in changed:
        setattr(study, name, settings[name])
    if open_link is not None:
        study.open_nonce = (study.open_nonce or new_nonce()) if open_link else ""
    _save(study)
    if study.imported:
        return
    if tasks is not None:
        study.tasks.set(tasks)
    if models is not None:
        study.video_models.set(models)
    if study.status != Status.CLOSED or fixed:
        update_lineups(study)
    _check_field(study)
    if study.status != Status.CLOSED:
        take_held(study)


def has_votes(study: Study) -> bool:
    return study.assignments.filter(vote__isnull=False).exists() or study.late_steps.exists()


def delete_study(study: Study, typed_name: str) -> None:
    confirm_deletion(study.name, typed_name)
    # Hidden first, then emptied in short transactions, so that other studies' votes need not wait.
    # It gives up its name at once, so that what a crash leaves of it is in no one's way.
    Study.objects.filter(pk=study.pk).update(status=Status.IMPORTING, name=f"deleted {new_nonce()}")
    study.annotators.update(revoked=True)
    while batch := list(study.assignments.values_list("pk", flat=True)[:DELETED_AT_ONCE]):
        with transaction.atomic():
            for table in (Undo, Vote, Assignment):
                table.objects.filter(pk__in=batch).only("pk").delete()
    study.delete()


def _save(study: Study) -> None:
    study.name = clean_name(study.name, "study")
    taken = UserError(f"This project already has a study named {study.name!r}.")
    others = study.project.studies.exclude(pk=study.pk).values_list("name", flat=True)
    if name_key(study.name) in map(name_key, others):
        raise taken
    _check(study)
    try:
        study.save()
    except IntegrityError:
        raise taken from None


def _check_field(study: Study) -> None:
    if study.aim_model_id and not study.video_models.filter(pk=study.aim_model_id).exists():
        raise UserError("The model to aim at must be one of the study's models.")
    if study.protocol == Protocol.EFFICIENT:
        check_size(study.lineups.count(), study.video_models.count())


def _check(study: Study) -> None:
    if study.protocol not in OPENERS and not (study.pk and study.protocol == Protocol.IMPORTED):
        raise UserError(f"There is no protocol {study.protocol!r}. Choose from: {', '.join(OPENERS)}.")
    if not study.imported:
        study.aspects = aspect_keys(study.aspects)
        require_aspects(study.project, study.aspects)
    if not 0 <= study.min_watch <= MAX_WATCH:
        raise UserError(f"The minimum watch time must be from 0 to {MAX_WATCH} seconds.")
    if study.completion_url and not study.completion_url.lower().startswith(("https://", "http://")):
        raise UserError("The completion link must start with https:// or http://.")
    if study.vote_budget == 0:
        raise UserError("A budget is 1 vote or more. To stop the voting, pause or close the study.")
    has_goal = study.aim != Aim.LEADERBOARD or study.precision or study.vote_budget
    if has_goal and study.protocol != Protocol.EFFICIENT:
        raise UserError("An aim, a precision and a budget need the protocol efficient.")
    try:
        constants = read_constants(study.constants)
        Goal(study.aim, study.top, study.aim_model_id, study.precision)
        study.clean_fields(exclude=["project", "constants", "aspects"])
    except RankingError as error:
        raise UserError(str(error)) from None
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        raise UserError(f"{name}: {messages[0]}") from None
    study.constants = {name: getattr(constants, name) for name in study.constants}
