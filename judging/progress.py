"""How a run is going."""

import time
from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Count, Max

from accounts.models import Project
from judging.behaviour import Behaviour, behaviour
from judging.models import Attempt, Judge, Result, Run, RunState
from judging.results import Tally, judge_results, revisions

RECENT_ATTEMPTS = 5_000
WATCHING_SHARE = 0.03  # Of a core, at most, for each judge of a run that is being watched.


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


def _numbers(project: Project, judge: Judge, stamp: str, lagging: bool) -> tuple[Tally, Behaviour]:
    key = f"judge-standing:{project.pk}:{judge.pk}:{judge.created.timestamp()}"
    kept_stamp, good_until, numbers = cache.get(key, (None, 0, None))
    if kept_stamp != stamp and not (lagging and time.time() < good_until):
        started = time.thread_time()
        frame, counts = judge_results(project, judge)
        numbers = counts, behaviour(project, judge, frame)
        cache.set(key, (stamp, time.time() + (time.thread_time() - started) / WATCHING_SHARE, numbers), None)
    return numbers


def standings(project: Project, judges: list[Judge], *, lagging: bool = False) -> list[Standing]:
    """With `lagging`, figures that are slow to compute may be some seconds old."""
    stamps = revisions(project)
    return [
        Standing(judge, *_numbers(project, judge, stamps[judge.pk], lagging))
        if judge.pk in stamps
        else Standing(judge, Tally(0, 0, 0, 0), Behaviour())
        for judge in judges
    ]


def run_standings(run: Run) -> list[Standing]:
    return standings(run.project, list(run.judges.order_by("name")), lagging=run.state == RunState.RUNNING)


def troubles(run: Run) -> list[Trouble]:
    """Among the run's latest attempts. Most were made again, and answered."""
    attempts = Attempt.objects.filter(run=run)
    oldest = attempts.order_by("-pk").values_list("pk", flat=True)[RECENT_ATTEMPTS : RECENT_ATTEMPTS + 1]
    attempts = attempts.filter(pk__gt=next(iter(oldest), 0)).exclude(result=Result.ANSWERED)
    kinds = list(attempts.values_list("result").annotate(Count("pk"), Max("pk")).order_by("result"))
    texts = dict(Attempt.objects.filter(pk__in=[pk for *_, pk in kinds]).values_list("pk", "text"))
    return [Trouble(result, count, texts[pk]) for result, count, pk in kinds]
