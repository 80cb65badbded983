"""Steps that reach a closed study wait apart from its votes, and count if it is reopened."""

from contextlib import suppress
from typing import Any

from accounts.errors import UserError
from annotation.errors import Closed
from annotation.models import Annotator, LateStep, Study
from annotation.turns import Turn
from annotation.voting import cast_vote, next_turn, undo_vote


def take_or_hold(annotator: Annotator, undo: bool, step: dict[str, Any]) -> Turn:
    """`step` holds the arguments of `cast_vote`."""
    try:
        return _take(annotator, undo, step)
    except Closed as closed:
        which = {"annotator": annotator, "position": closed.position, "undo": undo}
        LateStep.objects.get_or_create(study_id=annotator.study_id, **which, defaults={"step": step})
        return next_turn(annotator)


def take_held(study: Study) -> None:
    for late in study.late_steps.select_related("annotator").order_by("pk"):
        with suppress(UserError):  # An open study would have refused it too.
            _take(late.annotator, late.undo, late.step)
        late.delete()


def _take(annotator: Annotator, undo: bool, step: dict[str, Any]) -> Turn:
    return undo_vote(annotator, step["assignment"]) if undo else cast_vote(annotator, **step)
