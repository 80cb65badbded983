"""Many votes at once through the real scheduler, for the demo and for benchmarks."""

from collections.abc import Callable
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from annotation.models import Annotator, Assignment, Study, Vote
from annotation.questions import Answered
from annotation.turns import assign, assignment_row, lock_turn, serve
from catalog.names import model_names, task_names


@transaction.atomic
def simulate_votes(
    annotator: Annotator, answer: Callable[[str, str, str], str], limit: int | None = None
) -> int:
    """Votes `answer(task, left model, right model)` to the end, or `limit` times. Gives the number cast.

    The study is marked as simulated.
    """
    turn = assign(lock_turn(annotator), None)
    project, now = turn.plan.study.project, timezone.now()
    models, tasks = model_names(project), task_names(project)
    seat, rows, choices = turn.seat, list[Assignment](), []
    while (question := seat.question) and len(rows) != limit:
        position = turn.position + len(rows)
        choices.append(
            answer(tasks[question.task_id], models[question.left_model_id], models[question.right_model_id])
        )
        rows.append(assignment_row(annotator, position, question, now))
        seat = seat.after(Answered(position, question, choices[-1]))
    Assignment.objects.bulk_create(rows)
    Vote.objects.bulk_create(
        Vote(assignment=row, choice=choice) for row, choice in zip(rows, choices, strict=True)
    )
    serve(replace(turn, seat=seat, position=turn.position + len(rows)), changed=True)
    Study.objects.filter(pk=annotator.study_id).update(simulated=True)
    return len(rows)
