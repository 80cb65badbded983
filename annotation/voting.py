"""The three things that an annotator does. Each is one transaction, and gives the turn that follows."""

import math
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from accounts.errors import UserError
from annotation.errors import Closed, Conflict, TooSoon
from annotation.models import Annotator, Assignment, Status, Undo, Vote
from annotation.questions import REPORTS, Answered, Question
from annotation.sealing import read_ticket
from annotation.turns import PACE_WINDOW, Turn, assign, load_turn, lock_turn, serve
from catalog.models import Clip

MAX_NOTE_LENGTH = 2000
MAX_SECONDS = 24 * 3600  # A longer time on one pair is stored as this.


@transaction.atomic
def next_turn(annotator: Annotator) -> Turn:
    """The same pair until it is answered, on any device."""
    return serve(lock_turn(annotator), changed=False)


@transaction.atomic
def cast_vote(
    annotator: Annotator,
    assignment: str,
    choice: str,
    *,
    note: str = "",
    seconds: float | None = None,
    played: float | None = None,
    watched: float | None = None,
) -> Turn:
    """A player reports `seconds` on the pair, how long both clips `played`, and the share `watched`."""
    turn = lock_turn(annotator)
    study = turn.plan.study
    position, question = _read(turn, assignment)
    if position < turn.position:
        if _stored(turn, position, question).vote.choice != choice:
            raise Conflict("This pair already has another answer. Undo that one to change it.")
        return serve(turn, changed=False)
    if study.status == Status.CLOSED:
        raise Closed(position)
    if position > turn.position:
        raise Conflict("The pair before this one has no answer yet.")
    if choice not in (choices := (*study.verdicts, *REPORTS)):
        raise UserError(f"The choice must be one of: {', '.join(choices)}.")
    if len(note) > MAX_NOTE_LENGTH:
        raise UserError(f"The note is longer than the limit of {MAX_NOTE_LENGTH:,} characters.")
    if not all(0 <= number < math.inf for number in (seconds, played, watched) if number is not None):
        raise UserError("Times and shares must be numbers, from 0 up.")
    if choice not in REPORTS:
        _require_watching(turn, question, played)

    if not turn.pending or turn.pending.question != question:
        # The page showed a preloaded pair, and the study changed meanwhile. What was seen counts.
        _require_existing(turn, question)
        turn = assign(turn, question)
    assert turn.pending
    if seconds is None:
        seconds = (timezone.now() - turn.pending.served).total_seconds()
    seconds = max(0, min(seconds, MAX_SECONDS))
    Vote.objects.create(
        assignment_id=turn.pending.pk, choice=choice, note=note.strip(), seconds=seconds, watched=watched
    )
    turn = replace(
        turn,
        seat=turn.seat.after(Answered(position, question, choice)),
        position=position + 1,
        pending=None,
        previewed=turn.pending.served,
        pace=(*turn.pace, seconds)[-PACE_WINDOW:],
    )
    return serve(turn, changed=True)


@transaction.atomic
def undo_vote(annotator: Annotator, assignment: str) -> Turn:
    """Withdraws the latest standing vote, and asks its question again under a new id."""
    turn = lock_turn(annotator)
    position, question = _read(turn, assignment)
    closed = turn.plan.study.status == Status.CLOSED
    if position >= turn.position:
        raise Closed(position) if closed else Conflict("This pair has no answer to undo.")
    vote = _stored(turn, position, question).vote
    if hasattr(vote, "undo"):
        return serve(turn, changed=False)
    if closed:
        raise Closed(position)
    if turn.seat.answers[-1].position != position:
        raise Conflict("Only your latest answer can be undone.")
    Undo.objects.create(vote=vote)
    annotator.endings.filter(lineup=question.lineup_id or 0).delete()
    return serve(assign(load_turn(turn.plan, annotator, turn.stamp), question), changed=True)


def _read(turn: Turn, assignment: str) -> tuple[int, Question]:
    if not (found := read_ticket(turn.annotator, turn.plan.aspects, assignment)):
        raise UserError("This is not one of your assignments.")
    return found


def _stored(turn: Turn, position: int, question: Question) -> Assignment:
    answered = turn.annotator.assignments.select_related("vote__undo")
    if not (row := answered.filter(position=position, **question._asdict()).first()):
        raise Conflict("You have since answered another pair in its place, on another page or device.")
    return row


def _require_existing(turn: Turn, question: Question) -> None:
    clips = Clip.objects.filter(pk__in=[question.left_clip_id, question.right_clip_id])
    if clips.count() < 2 or (question.lineup_id and question.lineup_id not in turn.plan.contests):
        raise Conflict("This pair is no longer part of the study.")


def _require_watching(turn: Turn, question: Question, played: float | None) -> None:
    least = min(question.min_watch, turn.plan.study.min_watch)
    if played is not None and played < least:
        raise UserError(f"Play both clips for at least {least:g} s before you vote.")
    # A player shows a preloaded pair before it is served, but not before it was offered as a candidate.
    served = turn.pending.served if turn.pending and turn.pending.question == question else None
    since = served if served and played is None else turn.previewed or served
    if since and 0 <= (waited := (timezone.now() - since).total_seconds()) < least:
        raise TooSoon(least, least - waited)
