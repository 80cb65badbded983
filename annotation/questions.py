"""A question before it is a row, and an answer after it is one."""

from typing import NamedTuple

from django.db.models import QuerySet

from annotation.models import Assignment, Choice, Phase
from ranking.comparisons import Outcome

CHECK_PHASES = (Phase.PRACTICE, Phase.GOLD, Phase.REPEAT)
OUTCOMES: dict[str, Outcome] = {
    Choice.LEFT: Outcome.FIRST,
    Choice.RIGHT: Outcome.SECOND,
    Choice.TIE: Outcome.TIE,
    Choice.BOTH_GOOD: Outcome.BOTH_GOOD,
    Choice.BOTH_BAD: Outcome.BOTH_BAD,
}
REPORTS = tuple(choice for choice in Choice.values if choice not in OUTCOMES)


class Question(NamedTuple):
    """The columns of an `Assignment` that say what is asked."""

    phase: str
    aspect: str
    min_watch: float
    task_id: int
    left_clip_id: int
    right_clip_id: int
    left_model_id: int
    right_model_id: int
    brief_id: int | None
    lineup_id: int | None = None
    check_pair_id: int | None = None
    repeats: int | None = None

    @property
    def is_check(self) -> bool:
        return self.phase in CHECK_PHASES

    def swapped(self) -> "Question":
        return self._replace(
            left_clip_id=self.right_clip_id,
            right_clip_id=self.left_clip_id,
            left_model_id=self.right_model_id,
            right_model_id=self.left_model_id,
        )


class Answered(NamedTuple):
    position: int
    question: Question
    choice: str


def standing(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """Those that have a vote which was not undone."""
    return assignments.filter(vote__isnull=False, vote__undo__isnull=True)


def read_answers(assignments: QuerySet[Assignment]) -> list[Answered]:
    """The standing answers among one annotator's assignments, in the order given."""
    rows = (
        standing(assignments).order_by("position").values_list("position", "vote__choice", *Question._fields)
    )
    return [Answered(row[0], Question(*row[2:]), row[1]) for row in rows]


def as_preference(choice: str) -> str:
    """Both good and both bad rank as ties."""
    return Choice.TIE.value if choice in (Choice.BOTH_GOOD, Choice.BOTH_BAD) else choice
