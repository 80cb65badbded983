"""Gold and practice pairs."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.errors import UserError
from annotation.lineups import touch
from annotation.models import CheckPair, Study
from catalog.models import Clip
from catalog.selection import usable_clips


def check_pairs_of(study: Study) -> QuerySet[CheckPair]:
    in_use = study.check_pairs.filter(retired=False)
    return in_use.select_related("better__task", "better__model", "worse__model").order_by("pk")


def usable_clips_of(study: Study, task_id: int) -> QuerySet[Clip]:
    usable = [clip.id for clip in usable_clips(study.project, tasks=[task_id])]
    return Clip.objects.filter(pk__in=usable).select_related("model").order_by("model__name", "sample")


@transaction.atomic
def add_check_pair(
    study: Study, kind: str, better: int, worse: int, tie: bool = False, explanation: str = ""
) -> CheckPair:
    """`better` and `worse` are ids of clips. Their task need not be one of the study's."""
    if study.imported:
        raise UserError("This study was imported from a file, and takes no votes.")
    if better == worse:
        raise UserError("Choose two different clips.")
    task = Clip.objects.filter(pk=better, task__project=study.project).values_list("task", flat=True).first()
    if not task or usable_clips_of(study, task).filter(pk__in=[better, worse]).count() != 2:
        raise UserError("Choose two clips of one task of this project, neither excluded nor hidden.")
    touch(study)
    if check_pairs_of(study).filter(better__in=[better, worse], worse__in=[better, worse]).exists():
        raise UserError("These two clips are already a gold or practice pair.")
    return study.check_pairs.create(
        kind=kind, better_id=better, worse_id=worse, tie=tie, explanation=explanation.strip()
    )


@transaction.atomic
def retire_check_pair(pair: CheckPair) -> None:
    """Its votes stay on record."""
    CheckPair.objects.filter(pk=pair.pk).update(retired=True)
    touch(pair.study)
