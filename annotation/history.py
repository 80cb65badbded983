"""Each annotator's convergence on each task, replayed from the stored votes."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from annotation.models import Annotator, Protocol, Study
from annotation.plans import plan_of
from annotation.protocols.task_by_task import as_answer
from annotation.questions import CHECK_PHASES, standing
from annotation.records import endings_of
from catalog.models import Task
from ranking.scheduling.constants import Constants
from ranking.scheduling.convergence import Point, convergence
from ranking.scheduling.task import Answer, start


@dataclass(frozen=True)
class History:
    annotator: str
    task: str
    reason: str | None  # converged or exhausted; None while the work goes on.
    votes: int
    points: list[Point]


def histories(study: Study, annotator: Annotator | None = None, task: Task | None = None) -> list[History]:
    """Those of every annotator and task with a vote, unless narrowed. A replay takes some ms for each."""
    if study.protocol in (Protocol.IMPORTED, Protocol.EFFICIENT):  # Neither keeps a state for each task.
        return []
    plan = plan_of(study.pk, Study.objects.get(pk=study.pk).stamp)
    asked = standing(annotator.assignments.all() if annotator else study.assignments.all())
    asked = asked.filter(aspect=plan.aspects[0], **({"task": task} if task else {})).exclude(
        phase__in=CHECK_PHASES
    )
    answers = defaultdict(list)
    columns = "annotator", "lineup", "left_clip", "right_clip", "phase", "vote__choice"
    for who, where, *vote in list(asked.order_by("pk").values_list(*columns)):
        if contest := plan.contests.get(where):
            answers[who, where].append(as_answer(contest, *vote))
    tasks = dict(study.lineups.values_list("pk", "task__name"))
    people, endings, found = study.annotators.in_bulk(), endings_of(study), []
    for (who, where), given in sorted(answers.items()):
        contest = plan.contests[where]
        gone = tuple(contest.place[clip] for clip in contest.row.gone)
        points = _replayed(len(contest.place), gone, plan.constants, tuple(given))
        name = tasks[where]
        found.append(History(people[who].name, name, endings.get((who, where)), len(points), points))
    return found


@lru_cache(maxsize=2048)
def _replayed(
    n_models: int, gone: tuple[int, ...], constants: Constants, answers: tuple[Answer, ...]
) -> list[Point]:
    """Ratings follow from the answers alone, whichever pairs were planned."""
    return convergence(start(n_models, [], constants, seed=0).without(gone), answers)
