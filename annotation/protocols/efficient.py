"""`efficient`: an annotator works through hands, which are dealt from the posterior that all share.

The hands are stored, so a seat follows from its own rows, and the room can preload as for any protocol.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from annotation.dealing import deal, has_lapsed, renew, shared_of
from annotation.models import Annotator, Choice, Hand, Phase
from annotation.plans import Plan
from annotation.protocols.base import Outlook
from annotation.protocols.task_by_task import lineups_of, seed_of
from annotation.questions import Answered, Question

AHEAD = 2  # The pair on screen, and the one to preload.
Seen = tuple[int, int, int]  # A lineup, and its two clips in ascending order.
Broken = frozenset[tuple[int, int]]  # Each a lineup, and a clip that the annotator could not see.


@dataclass(frozen=True)
class Hands:
    plan: Plan
    annotator: Annotator
    endings: Mapping[int, str]  # Always empty: no task ends before the study does.
    queue: tuple[Question, ...] = ()
    answered: tuple[Seen, ...] = ()
    broken: Broken = frozenset()
    pairs_after: int = 0
    held: tuple[Hand, ...] = ()  # Those that had a pair in the queue before the latest answer.

    def question(self) -> Question | None:
        return self.queue[0] if self.queue else None

    def after(self, question: Question, choice: str) -> "Hands":
        seen, broken = _seen(question), self.broken | _broken(question, choice)
        queue = _waiting(self.queue, {seen}, broken)
        return replace(self, queue=queue, answered=(*self.answered, seen), broken=broken)

    def outlook(self) -> Outlook:
        return Outlook(len(self.queue) + self.pairs_after, 0, 0)

    def stocked(self) -> "Hands":
        hands = self._within_budget()
        while len(hands.queue) < AHEAD and self.plan.live:
            if not (row := hands._deal()):
                return replace(hands, pairs_after=0) if hands.pairs_after else hands
            queue = (*hands.queue, *_questions(self.plan, row))
            hands = replace(hands, queue=queue, pairs_after=row.pairs_after, held=(*hands.held, row))
        return hands

    def _within_budget(self) -> "Hands":
        """A lapsed hand's part of the budget may have gone to others."""
        held, queue = self.held, self.queue
        if self.plan.study.vote_budget and any(map(has_lapsed, held)):
            held = tuple(renew(self.plan, held, queue))
            kept = {pair for row in held for pair in _pairs(row)}
            queue = tuple(question for question in queue if _seen(question) in kept)
            return replace(self, queue=queue, held=_holding(held, queue))
        return self if (held := _holding(held, queue)) == self.held else replace(self, held=held)

    def _deal(self) -> Hand | None:
        plan, layout = self.plan, shared_of(self.plan).layout
        had = [*self.answered, *map(_seen, self.queue)]
        touched = (plan.contests[lineup].row.task_id for lineup, *_ in had if lineup in plan.contests)
        open_to = np.isin(layout.lineups, lineups_of(plan, self.annotator.number, touched))[:, None]
        open_to = open_to & layout.field.present
        for lineup, clip in self.broken & layout.place.keys():
            open_to[layout.place[lineup, clip]] = False
        barred = ~(open_to[:, :, None] & open_to[:, None, :])
        return deal(plan, self.annotator, layout.marked(had), barred, seed_of(plan, self.annotator))


def open_hands(
    plan: Plan, annotator: Annotator, answers: Sequence[Answered], endings: Mapping[int, str]
) -> Hands:
    answered = tuple(_seen(answer.question) for answer in answers)
    broken = Broken().union(*(_broken(answer.question, answer.choice) for answer in answers))
    rows, done = list(annotator.hands.order_by("pk")), set(answered)
    unfinished = [row for row in rows if not done.issuperset(_pairs(row))]
    queue = _waiting((question for row in unfinished for question in _questions(plan, row)), done, broken)
    pairs_after = rows[-1].pairs_after if rows else 0
    return Hands(plan, annotator, endings, queue, answered, broken, pairs_after, _holding(unfinished, queue))


def _pairs(row: Hand) -> Iterator[Seen]:
    return ((row.lineup_id, min(pair), max(pair)) for pair in row.pairs)


def _holding(rows: Iterable[Hand], queue: Iterable[Question]) -> tuple[Hand, ...]:
    waiting = set(map(_seen, queue))
    return tuple(row for row in rows if not waiting.isdisjoint(_pairs(row)))


def _questions(plan: Plan, row: Hand) -> Iterator[Question]:
    """Those of a hand that the study still offers."""
    if contest := plan.live.get(row.lineup_id):
        phase = Phase.OVERLAP if row.overlap else Phase.EFFICIENT
        for left, right in filter(contest.present.issuperset, row.pairs):
            yield plan.ask(contest, contest.place[left], contest.place[right], phase.value)


def _waiting(questions: Iterable[Question], done: set[Seen], broken: Broken) -> tuple[Question, ...]:
    once = {_seen(question): question for question in questions}
    return tuple(
        q for seen, q in once.items() if seen not in done and broken.isdisjoint((seen[:2], seen[::2]))
    )


def _seen(question: Question) -> Seen:
    clips = question.left_clip_id, question.right_clip_id
    return question.lineup_id or 0, min(clips), max(clips)


def _broken(question: Question, choice: str) -> Broken:
    sides = {Choice.BROKEN_LEFT: question.left_clip_id, Choice.BROKEN_RIGHT: question.right_clip_id}
    return frozenset(
        (question.lineup_id or 0, clip)
        for side, clip in sides.items()
        if choice in (side, Choice.BROKEN_BOTH)
    )
