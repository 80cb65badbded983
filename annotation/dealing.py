"""The one posterior of an `efficient` study, kept in step with its stored votes and hands."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial

import numpy as np
from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone

from annotation.layout import Layout, steering_votes
from annotation.models import Annotator, Hand, Study
from annotation.plans import Plan
from annotation.questions import OUTCOMES, Question
from ranking.comparisons import Mask, Outcome
from ranking.design import field as design
from ranking.design.efficient import Table
from ranking.design.record import Record

# An older hand holds no part of the budget, so that someone who walks away cannot stall the study.
ABANDONED_AFTER = timedelta(hours=1)
NEVER = datetime.min.replace(tzinfo=UTC)
# Votes × models from which a fit would hold up everyone's votes. The stale table deals on meanwhile.
SLOW_FIT = 50_000
_FITTER = ThreadPoolExecutor(1)


@dataclass
class Snapshot:
    """A table, and how far it has followed the stored hands."""

    table: Table
    revision: object
    newest_hand: int
    latest_dealt: datetime

    def catch_up(self, layout: Layout) -> None:
        new_or_renewed = Q(pk__gt=self.newest_hand) | Q(created__gt=self.latest_dealt)
        for row in layout.plan.study.hands.filter(new_or_renewed).order_by("pk"):
            self.table.expect(row.annotator_id, layout.hand(row.lineup_id, row.pairs))
            self.note(row)

    def note(self, row: Hand) -> None:
        self.newest_hand = max(self.newest_hand, row.pk)
        self.latest_dealt = max(self.latest_dealt, row.created)


@dataclass
class Shared:
    """It is only a cache: any process makes it again from the rows. Use it under the study's lock."""

    layout: Layout
    kept: Snapshot | None = None
    coming: Future[Snapshot] | None = None
    counted: frozenset[int] = frozenset()

    def current(self, counted: frozenset[int]) -> Snapshot:
        """For the annotators who are not excluded. A stop always rests on all the votes that stand now."""
        if self.coming and self.coming.done():
            ready, self.coming = self.coming, None
            self.kept = ready.result()
        if (kept := self.kept) and counted == self.counted:
            kept.catch_up(self.layout)
            if kept.table.stop:
                if kept.revision == _revision(self.layout.plan):
                    return kept
            elif not kept.table.stale:
                return kept
            elif kept.table.votes * self.layout.field.n_models >= SLOW_FIT:
                self.coming = self.coming or _FITTER.submit(self._refit())
                return kept
        self.counted, self.kept, self.coming = counted, None, None
        self.kept = self._refit()()
        return self.kept

    def _refit(self) -> Callable[[], Snapshot]:
        plan = self.layout.plan
        last = plan.study.hands.aggregate(newest=Max("pk", default=0), latest=Max("created"))
        marks = _revision(plan), last["newest"], last["latest"] or NEVER
        fit = read_table(self.layout, len(self.counted), _fresh_hands(plan.study).order_by("pk"))
        return lambda: Snapshot(fit(), *marks)


def has_lapsed(hand: Hand) -> bool:
    return hand.created <= timezone.now() - ABANDONED_AFTER


def _fresh_hands(study: Study) -> QuerySet[Hand]:
    recent = study.hands.filter(created__gt=timezone.now() - ABANDONED_AFTER)
    return recent.filter(annotator__revoked=False, annotator__excluded=False)


def _revision(plan: Plan) -> object:
    hands = plan.study.hands.aggregate(Count("pk"), Max("created")), _fresh_hands(plan.study).count()
    return steering_votes(plan).aggregate(Count("pk"), Max("pk")), hands


def read_table(layout: Layout, annotators: int, hands: Iterable[Hand] = ()) -> Callable[[], Table]:
    """Reads the rows now, and leaves the fit, which needs no database, to be called."""
    study, answers = layout.plan.study, _read(layout, hands)
    return partial(Table, layout.field, layout.goal, study.vote_budget, study.seed, annotators, *answers)


def _read(layout: Layout, hands: Iterable[Hand]) -> tuple[Record, list[tuple[int, design.Hand]]]:
    """The votes that the leaderboard counts, and what is still to come of these hands."""
    columns = "annotator", "lineup", "left_clip", "right_clip", "vote__choice"
    votes = list(steering_votes(layout.plan).values_list(*columns))
    rows = [
        (who, *place, OUTCOMES.get(choice, Outcome.UNANSWERED))
        for who, lineup, left, right, choice in votes
        # A skip on a clip that has since been replaced says nothing about its model.
        if (place := layout.pair(lineup, left, right))
        and (choice in OUTCOMES or layout.offers(lineup, left, right))
    ]
    answered, out = {vote[:4] for vote in votes}, []
    for hand in hands:
        who, lineup = hand.annotator_id, hand.lineup_id
        waiting = [p for p in hand.pairs if (who, lineup, *p) not in answered and layout.offers(lineup, *p)]
        out += [(who, layout.hand(lineup, waiting))] if waiting else []
    return Record.of(rows), out


@lru_cache(maxsize=8)
def shared_of(plan: Plan) -> Shared:
    return Shared(Layout(plan))


def deal(plan: Plan, annotator: Annotator, asked: Mask, barred: Mask, sides: int) -> Hand | None:
    """Stores the annotator's next hand. Call in a transaction: dealers wait for each other."""
    _wait_for_dealers(plan)
    shared, people = shared_of(plan), list(plan.study.annotators.values_list("pk", "excluded", "revoked"))
    now = shared.current(frozenset(pk for pk, excluded, _ in people if not excluded))
    table, layout = now.table, shared.layout
    if not (hand := table.deal(annotator.pk, asked, barred)):
        return None
    swaps = np.random.default_rng([sides, now.newest_hand]).random(len(hand.pairs)) < 0.5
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
    now.note(row)
    return row


def renew(plan: Plan, hands: Sequence[Hand], waiting: Sequence[Question]) -> list[Hand]:
    """Has an annotator's hands hold their part of the budget again, less the last pairs that do not fit."""
    _wait_for_dealers(plan)
    others = _fresh_hands(plan.study).exclude(pk__in=[hand.pk for hand in hands])
    votes, out = _read(shared_of(plan).layout, others)
    taken = int((votes.outcome != Outcome.UNANSWERED).sum()) + sum(len(hand.pairs) for _, hand in out)
    room = max((plan.study.vote_budget or 0) - taken, 0)
    lost = {(q.lineup_id, q.left_clip_id, q.right_clip_id) for q in waiting[room:]}
    renewed = [copy(hand) for hand in hands]  # The seat in memory must outlast a failed transaction.
    for hand in renewed:
        hand.pairs = [pair for pair in hand.pairs if (hand.lineup_id, *pair) not in lost]
        hand.created = timezone.now()
        hand.save(update_fields=["pairs", "created"])
    return renewed


def _wait_for_dealers(plan: Plan) -> None:
    Study.objects.select_for_update(no_key=True).only("pk").get(pk=plan.study.pk)
