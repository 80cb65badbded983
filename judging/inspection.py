"""Finding a judge's calls, and what each one showed."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import Project
from catalog.names import model_names
from judging.judges import endpoint_of
from judging.ledger.network import Network
from judging.models import Gives, Judge, Score, Verdict, Winner
from judging.providers import Fatal, Request, connect
from judging.questions import Questions
from judging.results import TABLES


def find_readings(
    project: Project,
    gives: str,
    *,
    judge: Judge | None = None,
    task: str = "",
    models: list[str] | None = None,
    failed: bool = False,
) -> QuerySet[Any]:
    """Newest first. `task` and `models` are names, and each of the models must take part."""
    in_pairs = gives == Gives.VERDICTS
    rows = TABLES[gives].objects.filter(project=project).order_by("-pk")
    rows = rows.filter(judge=judge) if judge else rows
    rows = rows.filter(brief__task__name=task.replace("\0", "")) if task else rows
    names = model_names(project)
    for name in filter(None, models or []):
        ids = [pk for pk, shown in names.items() if shown == name]
        rows = rows.filter(Q(clip_a__model__in=ids) | (Q(clip_b__model__in=ids) if in_pairs else Q()))
    if failed:
        rows = rows.filter(Q(winner=Winner.UNANSWERED) if in_pairs else Q(score=None))
    return rows.prefetch_related(
        "judge", "call", "brief__task", "clip_a__model", *["clip_b__model"] * in_pairs
    )


def mark_shared(readings: Iterable[Any], *, across_judges: bool = False) -> list[Any]:
    """Identical clips share a call. The first reading of it keeps the cost, and the others are `shared`."""
    if not (readings := list(readings)):
        return []
    # By the call alone, since any other condition tempts the database to a worse index.
    alike = type(readings[0]).objects.filter(call__in={each.call_id for each in readings}).order_by("-pk")
    first = {
        (call, project, across_judges or judge): pk
        for pk, call, project, judge in alike.values_list("pk", "call", "project", "judge")
    }
    for each in readings:
        each.shared = each.pk > first.get(
            (each.call_id, each.project_id, across_judges or each.judge_id), each.pk
        )
        each.cost = 0 if each.shared else each.cost
    return readings


def request_behind(reading: Verdict | Score) -> Request:
    """A judge's settings never change, so its request is built again and need not be stored."""
    questions = Questions(reading.judge, wordings=[reading.wording_id or 0])
    first = questions.shown(reading.clip_a_id, reading.clip_a.video)
    second = (
        questions.shown(reading.clip_b_id, reading.clip_b.video) if isinstance(reading, Verdict) else None
    )
    scene, ending = questions.scene(reading.brief), questions.closing(reading.brief, reading.aspect)
    return questions.request(questions.question(scene, first, second, ending))


def wire_body(judge: Judge, request: Request) -> dict[str, Any] | None:
    """What a hosted model is sent, with digests in place of pictures. Nothing is sent to get it."""
    if not (endpoint := endpoint_of(judge)).is_remote:
        return None
    with closing(Network()) as network:
        try:
            return network.open(partial(connect, endpoint)).result().preview(request)
        except Fatal:
            return None
