"""Where one annotator stands: read under their lock, and kept in memory until a stamp changes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, lru_cache

from django.db import connection
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from annotation.errors import Conflict, Revoked
from annotation.lineups import update_lineups
from annotation.locking import hold_study
from annotation.models import Annotator, Assignment, Ending, Status, Study, Vote
from annotation.models.setup import new_stamp
from annotation.plans import Plan, plan_of
from annotation.questions import Question
from annotation.seats import Seat, load_seat, recorded_endings
from catalog.models import Revision

PACE_WINDOW = 25


@dataclass(frozen=True)
class Pending:
    """An assignment that has no vote yet."""

    pk: int
    question: Question
    served: datetime


@dataclass(frozen=True)
class Turn:
    annotator: Annotator
    stamp: int
    seat: Seat
    position: int  # Of the assignment to answer next.
    pending: Pending | None
    previewed: datetime | None  # When the one before it was served, with this as a candidate to follow.
    recorded: Mapping[int, str]  # The endings that are stored.
    pace: tuple[float, ...]  # The seconds that the latest votes took.

    @property
    def plan(self) -> Plan:
        return self.seat.plan


@lru_cache(maxsize=1024)
def _slot(annotator_id: int) -> dict[str, Turn]:
    return {}


@cache
def _locking_query() -> str:
    """Building this query takes a fifth of a vote's time, so it is built once."""
    catalog = Subquery(Revision.objects.filter(project=OuterRef("study__project")).values("stamp"))
    row = Annotator.objects.select_for_update(of=["self"], no_key=True).filter(pk=0)
    columns = "revoked", "stamp", "study__stamp", "study__catalog_stamp"
    return row.values_list(*columns, catalog).query.sql_with_params()[0]


def lock_turn(annotator: Annotator) -> Turn:
    """Call in a transaction. Other requests of this annotator wait for its end."""
    hold_study(annotator.study_id)
    with connection.cursor() as cursor:
        cursor.execute(_locking_query(), [annotator.pk])
        found = cursor.fetchone()
    if not found or found[0]:
        raise Revoked
    _, stamp, study_stamp, followed, catalog_stamp = found
    plan = plan_of(annotator.study_id, study_stamp)
    if plan.study.imported:
        raise Conflict("This study was imported from a file, and takes no votes.")
    if followed != (catalog_stamp or "") and plan.study.status != Status.CLOSED:
        update_lineups(study := Study.objects.get(pk=annotator.study_id))
        plan = plan_of(study.pk, study.stamp)
    kept = _slot(annotator.pk).get("turn")
    # Stamps are random, so what a failed transaction left here never matches.
    return kept if kept and kept.stamp == stamp and kept.plan is plan else load_turn(plan, annotator, stamp)


def load_turn(plan: Plan, annotator: Annotator, stamp: int) -> Turn:
    latest = annotator.assignments.order_by("-position")
    rows = list(latest.values_list("position", "vote", "pk", "served", *Question._fields)[:2])
    pending = None
    if rows and rows[0][1] is None:
        _, _, pk, served, *asked = rows.pop(0)
        pending = Pending(pk, Question(*asked), served)
    position, previewed = (rows[0][0] + 1, rows[0][3]) if rows else (1, None)
    timed = Vote.objects.filter(assignment__annotator=annotator, seconds__isnull=False)
    pace = timed.order_by("-assignment__position").values_list("seconds", flat=True)[:PACE_WINDOW]
    endings = recorded_endings(plan, annotator)
    seat = load_seat(plan, annotator, endings)
    return Turn(
        annotator, stamp, seat, position, pending, previewed, endings, tuple(filter(None, pace))[::-1]
    )


def assign(turn: Turn, question: Question | None) -> Turn:
    """Puts this question in place of any that is pending."""
    if turn.pending:
        Assignment.objects.filter(pk=turn.pending.pk).delete()
    if not question:
        return replace(turn, pending=None)
    row = assignment_row(turn.annotator, turn.position, question, timezone.now())
    row.save()
    return replace(turn, pending=Pending(row.pk, question, row.served))


def assignment_row(annotator: Annotator, position: int, question: Question, served: datetime) -> Assignment:
    owner = {"study_id": annotator.study_id, "annotator_id": annotator.pk}
    return Assignment(**owner, position=position, served=served, **question._asdict())


def serve(turn: Turn, *, changed: bool) -> Turn:
    """Ends the work under the lock: stores the next assignment and any new ending."""
    plan, schedule = turn.plan, turn.seat.schedule
    if plan.study.status != Status.CLOSED and (stocked := schedule.stocked()) is not schedule:
        if (
            not changed
            and turn.pending
            and turn.pending.question == schedule.question() != stocked.question()
        ):
            turn = assign(turn, None)  # It was taken back. A page that still shows it can still vote on it.
        turn, changed = replace(turn, seat=replace(turn.seat, schedule=stocked)), True
    if plan.study.status == Status.OPEN and not (turn.pending and plan.offers(turn.pending.question)):
        changed = changed or bool(turn.pending or turn.seat.question)
        turn = assign(turn, turn.seat.question)
    endings = turn.seat.schedule.endings
    if endings is not turn.recorded:
        Ending.objects.bulk_create(
            Ending(
                annotator=turn.annotator, lineup_id=pk, edition=plan.contests[pk].row.edition, reason=reason
            )
            for pk, reason in endings.items()
            if pk not in turn.recorded
        )
        turn, changed = replace(turn, recorded=endings), True
    if changed:
        turn = replace(turn, stamp=new_stamp())
        Annotator.objects.filter(pk=turn.annotator.pk).update(stamp=turn.stamp)
    _slot(turn.annotator.pk)["turn"] = turn
    return turn
