"""Who votes in a study, and whose votes count."""

from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from accounts.errors import UserError
from accounts.links import absolute_link
from accounts.names import clean_name
from annotation.errors import Revoked
from annotation.keys import key_of, open_key_of
from annotation.models import Annotator, Status, Study
from annotation.models.setup import new_nonce, new_stamp
from catalog.files.names import name_key


@transaction.atomic
def invite(study: Study, name: str) -> Annotator:
    """Inviting someone again gives the same link, or a new one if theirs was revoked."""
    if study.imported:
        raise UserError(f"Study {study.name!r} was imported from a file, and takes no votes.")
    annotator = _find_or_draft(study, clean_name(name, "annotator"))
    if not annotator.pk:
        annotator.save()
    elif annotator.revoked:
        annotator.nonce, annotator.revoked = new_nonce(), False
        annotator.save(update_fields=["nonce", "revoked"])
    return annotator


@transaction.atomic
def join(study: Study, participant_id: str) -> Annotator:
    """By the open link. The same id resumes the same work, so it must be one that others cannot guess."""
    annotator = _find_or_draft(study, clean_name(participant_id, "participant"))
    if annotator.pk and not annotator.participant:
        raise UserError("This id is taken. If you were invited by name, use your own link.")
    if annotator.revoked:
        raise Revoked
    if not annotator.pk:
        if study.status != Status.OPEN:
            raise UserError("This study is not taking new participants.")
        if study.annotators.filter(participant=True).count() >= study.max_participants:
            raise UserError("This study is full.")
        annotator.participant = True
        annotator.save()
    return annotator


def _find_or_draft(study: Study, name: str) -> Annotator:
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    known = {name_key(known): pk for pk, known in study.annotators.values_list("pk", "name")}
    if pk := known.get(name_key(name)):
        return study.annotators.get(pk=pk)
    return Annotator(study=study, name=name, number=len(known))


@transaction.atomic
def change_annotator(
    annotator: Annotator, *, revoked: bool | None = None, excluded: bool | None = None
) -> None:
    """Revoking stops the link and keeps the votes. Excluding leaves the votes out of every result."""
    changes: dict[str, object] = {"stamp": new_stamp()}
    if excluded is not None:
        changes["excluded"] = excluded
    if revoked is not None and revoked != annotator.revoked:
        changes |= {"revoked": True} if revoked else {"revoked": False, "nonce": new_nonce()}
    Annotator.objects.filter(pk=annotator.pk).update(**changes)
    annotator.refresh_from_db()


def link_of(annotator: Annotator, request: HttpRequest | None = None) -> str:
    return absolute_link(reverse("room:room", args=[key_of(annotator)]), request)


def open_link_of(study: Study, request: HttpRequest | None = None) -> str:
    return absolute_link(reverse("room:join", args=[open_key_of(study)]), request) if study.open_nonce else ""


def find_annotator(study: Study, name: str) -> Annotator:
    with transaction.atomic():
        annotator = _find_or_draft(study, name)
    if not annotator.pk:
        raise UserError(f"Study {study.name!r} has no annotator named {name!r}.")
    return annotator
