"""Many votes at once through the real scheduler, for the demo and for benchmarks."""

from collections.abc import Callable
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from annotation.models import Annotator, Assignment, Study, Vote
from annotation.questions import Answered, Question
from annotation.turns import Turn, assign, assignment_row, lock_turn, serve
from catalog.names import model_names, task_names


@transaction.atomic
def simulate_votes(
    annotator: Annotator, answer: Callable[[str, str, str], str], limit: int | None = None
) -> int:
    """Votes `answer(task, left model, right model)` to the end, or `limit` times. Gives the number cast.

    The study is marked as simulated.
    """
    turn, cast = serve(lock_turn(annotator), changed=False), 0
    project = turn.plan.study.project
    models, tasks = model_names(project), task_names(project)

    def choose(asked: Question) -> str:
        return answer(tasks[asked.task_id], models[asked.left_model_id], models[asked.right_model_id])

    # A protocol that deals its pairs sees the votes so far each time that it is asked for more.
    while turn.seat.question and cast != limit:
        before, turn = (
            turn.position,
            _vote(assign(turn, None), choose, None if limit is None else limit - cast),
        )
        cast += turn.position - before
    Study.objects.filter(pk=annotator.study_id).update(simulated=True)
    return cast


def _vote(turn: Turn, choose: Callable[[Question], str], limit: int | None) -> Turn:
    seat, rows, choices, now = turn.seat, list[Assignment](), [], timezone.now()
    while (question := seat.question) and len(rows) != limit:
        position = turn.position + len(rows)
        choices.append(choose(question))
        rows.append(assignment_row(turn.annotator, position, question, now))
        seat = seat.after(Answered(position, question, choices[-1]))
    Assignment.objects.bulk_create(rows)
    Vote.objects.bulk_create(
        Vote(assignment=row, choice=choice) for row, choice in zip(rows, choices, strict=True)
    )
    return serve(replace(turn, seat=seat, position=turn.position + len(rows)), changed=True)
