"""The one posterior of an `efficient` study, kept in step with its stored votes and hands."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property, lru_cache

import numpy as np
from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from annotation.models import Annotator, Assignment, Hand, Study
from annotation.plans import Plan
from annotation.questions import CHECK_PHASES, OUTCOMES, standing
from catalog.names import merged_ids
from ranking.comparisons import Mask, Outcome
from ranking.design import field as design
from ranking.design.efficient import Table
from ranking.design.goal import Aim, Goal
from ranking.design.record import Record

# An older hand holds no part of the budget, so that someone who walks away cannot stall the study.
ABANDONED_AFTER = timedelta(hours=1)


@dataclass(frozen=True)
class Layout:
    """The study's lineups and models, numbered for the mathematics."""

    plan: Plan

    @cached_property
    def lineups(self) -> list[int]:
        return list(self.plan.contests)

    @cached_property
    def merged(self) -> dict[int, int]:
        return merged_ids(self.plan.study.project)

    @cached_property
    def columns(self) -> dict[int, int]:
        """By the id of a model, merges resolved."""
        rows = (contest.row for contest in self.plan.contests.values())
        models = {self.merged[model] for row in rows for _, model in row.clips if model in self.merged}
        return {model: column for column, model in enumerate(sorted(models))}

    @cached_property
    def place(self) -> dict[tuple[int, int], tuple[int, int]]:
        """The row and column of each lineup's clips, also of those that are gone."""
        return {
            (pk, clip): (row, self.columns[self.merged[model]])
            for row, (pk, contest) in enumerate(self.plan.contests.items())
            for clip, model in contest.row.clips
            if model in self.merged
        }

    @cached_property
    def clip_at(self) -> dict[tuple[int, int], int]:
        live = self.plan.live
        return {at: clip for (pk, clip), at in self.place.items() if pk in live and clip in live[pk].present}

    @cached_property
    def field(self) -> design.Field:
        present = np.zeros((len(self.lineups), len(self.columns)), bool)
        present[tuple(np.array(list(self.clip_at), dtype=np.int64).reshape(-1, 2).T)] = True
        tasks = [contest.row.task_id for contest in self.plan.contests.values()]
        return design.Field(present, np.unique(tasks, return_inverse=True)[1])

    @property
    def goal(self) -> Goal:
        """A model that is aimed at and has left the study leaves the whole leaderboard as the aim."""
        study = self.plan.study
        model = self.columns.get(self.merged.get(study.aim_model_id or 0, 0))
        aim = Aim.LEADERBOARD if study.aim == Aim.MODEL and model is None else study.aim
        return Goal(aim, study.top, model, study.precision)

    def pair(self, lineup: int, left: int, right: int) -> tuple[int, int, int] | None:
        """The row and the two columns, unless a model has since been deleted, or merged with the other."""
        first, second = self.place.get((lineup, left)), self.place.get((lineup, right))
        return (*first, second[1]) if first and second and first != second else None

    def marked(self, pairs: Iterable[tuple[int, int, int]]) -> Mask:
        """From lineup and clip ids. A pair with a clip that is gone does not stand for its successor."""
        live = self.plan.live
        current = (p for p in pairs if p[0] in live and live[p[0]].present.issuperset(p[1:]))
        places = [place for pair in current if (place := self.pair(*pair))]
        return self.field.marked(*np.array(places, dtype=np.int64).reshape(-1, 3).T)

    def hand(self, lineup: int, pairs: Sequence[Sequence[int]]) -> design.Hand:
        places = [place for left, right in pairs if (place := self.pair(lineup, left, right))]
        return design.Hand(places[0][0] if places else 0, [(min(p[1:]), max(p[1:])) for p in places])


@dataclass
class Shared:
    """It is only a cache: any process makes it again from the rows. Use it under the study's lock."""

    layout: Layout
    table: Table | None = None
    newest_hand: int = 0
    excluded: frozenset[int] = frozenset()
    revision: object = None

    def current(self, people: Mapping[int, bool]) -> Table:
        """`people` says who is excluded. A stop always rests on all the votes that stand now."""
        study, excluded = self.layout.plan.study, frozenset(pk for pk, out in people.items() if out)
        if self.table and excluded == self.excluded:
            for row in study.hands.filter(pk__gt=self.newest_hand).order_by("pk"):
                if self.table.stale:
                    break
                self.table.expect(self.layout.hand(row.lineup_id, row.pairs))
                self.newest_hand = row.pk
            if not self.table.stale and not (
                self.table.stop and self.revision != _revision(self.layout.plan)
            ):
                return self.table
        self.excluded, self.revision = excluded, _revision(self.layout.plan)
        self.newest_hand = study.hands.aggregate(newest=Max("pk"))["newest"] or 0
        self.table = read_table(self.layout)
        return self.table


def _votes(plan: Plan) -> QuerySet[Assignment]:
    asked = standing(plan.study.assignments.filter(aspect=plan.aspects[0], annotator__excluded=False))
    return asked.exclude(phase__in=CHECK_PHASES)


def _fresh_hands(study: Study) -> QuerySet[Hand]:
    recent = study.hands.filter(created__gt=timezone.now() - ABANDONED_AFTER)
    return recent.filter(annotator__revoked=False, annotator__excluded=False)


def _revision(plan: Plan) -> object:
    hands = plan.study.hands.count(), _fresh_hands(plan.study).count()
    return _votes(plan).aggregate(Count("pk"), Max("pk")), hands


def read_table(layout: Layout, *, count_hands: bool = True) -> Table:
    plan, study = layout.plan, layout.plan.study
    columns = "annotator", "lineup", "left_clip", "right_clip", "vote__choice"
    votes = list(_votes(plan).values_list(*columns))
    rows = [
        (0, *place, OUTCOMES.get(choice, Outcome.UNANSWERED))
        for _, lineup, left, right, choice in votes
        if (place := layout.pair(lineup, left, right))
    ]
    out = []
    if count_hands:
        answered = {vote[:4] for vote in votes}
        for who, lineup, pairs in (
            _fresh_hands(study).order_by("pk").values_list("annotator", "lineup", "pairs")
        ):
            waiting = [pair for pair in pairs if (who, lineup, *pair) not in answered]
            out += [layout.hand(lineup, waiting)] if waiting else []
    return Table(layout.field, layout.goal, study.vote_budget, study.seed, Record.of(rows), out)


@lru_cache(maxsize=8)
def shared_of(plan: Plan) -> Shared:
    return Shared(Layout(plan))


def deal(plan: Plan, annotator: Annotator, asked: Mask, barred: Mask, sides: int) -> Hand | None:
    """Stores the annotator's next hand. Call in a transaction: dealers wait for each other."""
    Study.objects.select_for_update(no_key=True).only("pk").get(pk=plan.study.pk)
    shared, people = shared_of(plan), list(plan.study.annotators.values_list("pk", "excluded", "revoked"))
    table, layout = shared.current({pk: excluded for pk, excluded, _ in people}), shared.layout
    if not (hand := table.deal(asked, barred)):
        return None
    swaps = np.random.default_rng([sides, shared.newest_hand]).random(len(hand.pairs)) < 0.5
    pairs = [pair[::-1] if swap else pair for pair, swap in zip(hand.pairs, swaps, strict=True)]
    working = max(1, sum(not (excluded or revoked) for _, excluded, revoked in people))
    share = max(0, table.votes_needed - table.votes - table.out) // working
    row = Hand.objects.create(
        study_id=plan.study.pk,
        annotator=annotator,
        lineup_id=layout.lineups[hand.lineup],
        pairs=[[layout.clip_at[hand.lineup, model] for model in pair] for pair in pairs],
        overlap=hand.overlap,
        pairs_after=min(share, int((layout.field.pairs & ~asked & ~barred).sum()) - len(pairs)),
    )
    shared.newest_hand = row.pk
    return row
