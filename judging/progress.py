"""How a run is going."""

from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Count, Max

from accounts.models import Project
from judging.behaviour import Behaviour, behaviour
from judging.models import Attempt, Judge, Result, Run
from judging.results import Tally, revisions, tally

RECENT_ATTEMPTS = 5_000


@dataclass(frozen=True)
class Standing:
    """All of a judge's results in a project, whichever runs made them."""

    judge: Judge
    tally: Tally
    behaviour: Behaviour


@dataclass(frozen=True)
class Trouble:
    result: str
    count: int
    latest: str

    @property
    def label(self) -> str:
        return Result(self.result).label


def standings(project: Project, judges: list[Judge]) -> list[Standing]:
    stamps, found = revisions(project), []
    for judge in judges:
        numbers = Tally(0, 0, 0, 0), Behaviour()
        if judge.pk in stamps:
            key = f"judge-standing:{project.pk}:{judge.pk}:{hash((stamps[judge.pk], judge.created))}"
            numbers = cache.get(key) or (tally(project, judge), behaviour(project, judge))
            cache.set(key, numbers)
        found.append(Standing(judge, *numbers))
    return found


def troubles(run: Run) -> list[Trouble]:
    """Among the run's latest attempts. Most were made again, and answered."""
    attempts = Attempt.objects.filter(run=run)
    oldest = attempts.order_by("-pk").values_list("pk", flat=True)[RECENT_ATTEMPTS : RECENT_ATTEMPTS + 1]
    attempts = attempts.filter(pk__gt=next(iter(oldest), 0)).exclude(result=Result.ANSWERED)
    kinds = list(attempts.values_list("result").annotate(Count("pk"), Max("pk")).order_by("result"))
    texts = dict(Attempt.objects.filter(pk__in=[pk for *_, pk in kinds]).values_list("pk", "text"))
    return [Trouble(result, count, texts[pk]) for result, count, pk in kinds]
