"""A study's set-up, read once and kept in memory until its stamp changes."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from django.db.models import Min

from annotation.models import CheckPair, Lineup, Study, Vote
from annotation.questions import Question
from catalog.aspects.finding import Guidelines, guidelines_of
from catalog.models import Brief, Clip
from catalog.selection import usable_clips
from ranking.round_robin import Pair
from ranking.scheduling.constants import Constants, read_constants


@dataclass(frozen=True)
class Contest:
    """A lineup, with its clips numbered from 0 for the mathematics."""

    row: Lineup

    @cached_property
    def place(self) -> dict[int, int]:
        return {clip: place for place, (clip, _) in enumerate(self.row.clips)}

    @cached_property
    def present(self) -> frozenset[int]:
        return frozenset(self.place) - set(self.row.gone)

    @cached_property
    def cold_start(self) -> list[Pair]:
        return [(self.place[a], self.place[b]) for a, b in self.row.cold_start]


@dataclass(frozen=True, eq=False)
class Plan:
    study: Study
    constants: Constants
    contests: dict[int, Contest]  # By lineup id, in the order in which they are served.
    check_pairs: dict[int, CheckPair]  # Those in use.
    clips: dict[int, Clip] = field(default_factory=dict)  # These two fill as pairs are shown.
    briefs: dict[int | None, Brief] = field(default_factory=dict)

    @property
    def aspects(self) -> list[str]:
        return self.study.aspects or [""]

    @cached_property
    def guidelines(self) -> Guidelines:
        """As they stood at the first vote, so that all votes on an aspect answer one question."""
        votes = Vote.objects.filter(assignment__study=self.study)
        return guidelines_of(self.study.project, votes.aggregate(first=Min("created"))["first"])

    @cached_property
    def live(self) -> dict[int, Contest]:
        """The contests that have a pair to vote on."""
        return {pk: contest for pk, contest in self.contests.items() if len(contest.present) > 1}

    def ask(self, contest: Contest, left: int, right: int, phase: str) -> Question:
        (left_clip, left_model), (right_clip, right_model) = contest.row.clips[left], contest.row.clips[right]
        sides = left_clip, right_clip, left_model, right_model
        row = contest.row
        return Question(
            phase, self.aspects[0], self.study.min_watch, row.task_id, *sides, row.brief_id, row.pk
        )

    def offers(self, question: Question) -> bool:
        """Whether a question that was made earlier may still be put."""
        if question.aspect not in self.aspects:
            return False
        if question.check_pair_id:
            return question.check_pair_id in self.check_pairs
        contest = self.live.get(question.lineup_id or 0)
        return (
            contest is not None
            and contest.row.brief_id == question.brief_id
            and {question.left_clip_id, question.right_clip_id} <= contest.present
        )


@lru_cache(maxsize=32)
def plan_of(study_id: int, stamp: int) -> Plan:
    study = Study.objects.select_related("project").get(pk=study_id)
    contests = {row.pk: Contest(row) for row in study.lineups.order_by("pk")}
    checks = list(
        study.check_pairs.filter(retired=False).select_related("better__task", "worse").order_by("pk")
    )
    if checks:
        usable = {clip.id for clip in usable_clips(study.project, tasks={c.better.task_id for c in checks})}
        checks = [check for check in checks if {check.better_id, check.worse_id} <= usable]
    return Plan(study, read_constants(study.constants), contests, {check.pk: check for check in checks})
