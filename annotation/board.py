"""How far each annotator is on each task, and what they reported on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Count, Q, QuerySet

from annotation.models import Annotator, Study, Vote
from annotation.plans import plan_of
from annotation.questions import CHECK_PHASES, REPORTS, standing
from annotation.records import endings_of

WORDS = {"exhausted": "no pair left", "begun": "under way"}


@dataclass(frozen=True)
class Cell:
    task: str
    sample: int
    votes: int
    reason: str | None  # Why it ended.

    @property
    def state(self) -> str:
        return self.reason or ("begun" if self.votes else "waiting")

    @property
    def text(self) -> str:
        return f"{self.votes} · {WORDS.get(self.state, self.state)}" if self.state != "waiting" else "–"


@dataclass(frozen=True)
class Column:
    lineup: int
    task: str
    sample: int


@dataclass(frozen=True)
class Row:
    annotator: Annotator
    cells: list[Cell]

    @property
    def votes(self) -> int:
        return sum(cell.votes for cell in self.cells)

    @property
    def ended(self) -> int:
        return sum(cell.reason is not None for cell in self.cells)


def board_columns(study: Study) -> list[Column]:
    if study.imported:
        return []
    live = plan_of(study.pk, study.stamp).live
    names = dict(study.tasks.values_list("pk", "name"))
    return [Column(pk, names.get(c.row.task_id, ""), c.row.sample) for pk, c in live.items()]


def board_rows(study: Study, annotators: Sequence[Annotator], columns: Sequence[Column]) -> list[Row]:
    endings, rows = endings_of(study), []
    for annotator in annotators:
        votes = _votes_by_lineup(annotator, annotator.stamp)
        cells = [
            Cell(c.task, c.sample, votes.get(c.lineup, 0), endings.get((annotator.pk, c.lineup)))
            for c in columns
        ]
        rows.append(Row(annotator, cells))
    return rows


@lru_cache(maxsize=1024)
def _votes_by_lineup(annotator: Annotator, stamp: int) -> dict[int, int]:
    answered = standing(annotator.assignments.exclude(phase__in=CHECK_PHASES))
    return dict(answered.values_list("lineup").annotate(Count("pk")))


def remarks(study: Study) -> QuerySet[Vote]:
    """Skips, broken clips and votes with a note, newest first."""
    votes = Vote.objects.filter(assignment__study=study, undo__isnull=True)
    asked = (f"assignment__{name}" for name in ("annotator", "task", "left_model", "right_model"))
    return votes.filter(Q(choice__in=REPORTS) | ~Q(note="")).select_related(*asked).order_by("-pk")
