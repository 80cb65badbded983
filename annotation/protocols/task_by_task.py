"""`raven` and `all-pairs`: each annotator finishes one task after another, with a state of their own."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from annotation.models import Annotator, Choice, Phase, Protocol
from annotation.plans import Contest, Plan
from annotation.protocols.base import Outlook
from annotation.questions import OUTCOMES, Answered, Question
from ranking.comparisons import Outcome
from ranking.scheduling.chance import draw
from ranking.scheduling.task import Answer, TaskState, replay, start, usual_votes


def seed_of(plan: Plan, annotator: Annotator) -> int:
    return draw(plan.study.seed, annotator.name)


def as_answer(contest: Contest, left_clip: int, right_clip: int, phase: str, choice: str) -> Answer:
    left, right = contest.place[left_clip], contest.place[right_clip]
    if choice in OUTCOMES:
        return Answer(left, right, OUTCOMES[choice], phase == Phase.COLD_START)
    broken: dict[str, tuple[int, ...]] = {
        Choice.BROKEN_LEFT: (left,),
        Choice.BROKEN_RIGHT: (right,),
        Choice.BROKEN_BOTH: (left, right),
    }
    return Answer(left, right, Outcome.UNANSWERED, broken=broken.get(choice, ()))


@lru_cache(maxsize=256)
def first_state(plan: Plan, lineup_id: int, seed: int) -> TaskState:
    contest = plan.contests[lineup_id]
    cold_start = contest.cold_start if plan.study.protocol == Protocol.RAVEN else None
    state = start(len(contest.place), cold_start, plan.constants, draw(seed, lineup_id))
    return state.without([contest.place[clip] for clip in contest.row.gone])


@dataclass(frozen=True)
class TaskByTask:
    plan: Plan
    seed: int
    queue: tuple[int, ...]  # Lineups that have not ended. The first is under way.
    begun: Mapping[int, tuple[Answer, ...]]  # The answers so far on the others.
    endings: Mapping[int, str]
    size: int
    state: TaskState | None = None

    def question(self) -> Question | None:
        if not (self.state and (pair := self.state.next_pair)):
            return None
        phase = Phase.COLD_START if self.state.in_opening else Phase.ADAPTIVE
        left, right = pair if draw(self.state.seed, "side", *pair) % 2 else pair[::-1]
        contest = self.plan.contests[self.queue[0]]
        return self.plan.ask(
            contest, left, right, phase.value if self.state.adaptive else Phase.ALL_PAIRS.value
        )

    def after(self, question: Question, choice: str) -> "TaskByTask":
        if question.lineup_id not in self.queue or not self.state:
            return self
        lineup, answer = question.lineup_id, _answer(self.plan, question, choice)
        if lineup == self.queue[0]:
            return replace(self, state=self.state.after(answer)).settled()
        begun = {
            **self.begun,
            self.queue[0]: self.state.answers,
            lineup: (*self.begun.get(lineup, ()), answer),
        }
        return replace(self, queue=_first(lineup, self.queue), begun=begun, state=None).settled()

    def outlook(self) -> Outlook:
        sizes = _usual_sizes(self.plan)
        later = sum(max(1, sizes[lineup] - len(self.begun.get(lineup, ()))) for lineup in self.queue[1:])
        return Outlook(
            later + (self.state.votes_left if self.state else 0), self.size - len(self.queue), self.size
        )

    def stocked(self) -> "TaskByTask":
        return self

    def settled(self) -> "TaskByTask":
        """Moves on until a lineup has a pair to ask."""
        queue, endings, state = self.queue, self.endings, self.state
        while queue:
            state = state or replay(first_state(self.plan, queue[0], self.seed), self.begun.get(queue[0], ()))
            if not state.stop:
                break
            queue, endings, state = queue[1:], {**endings, queue[0]: state.stop.value}, None
        return self if state is self.state else replace(self, queue=queue, endings=endings, state=state)


def open_task_by_task(
    plan: Plan, annotator: Annotator, answers: Sequence[Answered], endings: Mapping[int, str]
) -> TaskByTask:
    begun = defaultdict(list)
    for _, question, choice in answers:
        if question.lineup_id and question.lineup_id not in endings:
            begun[question.lineup_id].append(_answer(plan, question, choice))
    share = lineups_of(plan, annotator.number, (answer.question.task_id for answer in answers))
    queue = tuple(lineup for lineup in share if lineup not in endings)
    if answers and (latest := answers[-1].question.lineup_id) in queue:
        queue = _first(latest, queue)
    kept = {lineup: tuple(given) for lineup, given in begun.items()}
    return TaskByTask(plan, seed_of(plan, annotator), queue, kept, endings, len(share)).settled()


def _answer(plan: Plan, question: Question, choice: str) -> Answer:
    contest = plan.contests[question.lineup_id or 0]
    return as_answer(contest, question.left_clip_id, question.right_clip_id, question.phase, choice)


def _first(lineup: int, queue: Iterable[int]) -> tuple[int, ...]:
    return (lineup, *(other for other in queue if other != lineup))


def lineups_of(plan: Plan, number: int, touched: Iterable[int]) -> list[int]:
    """The annotator's lineups. Where each takes only a few tasks, those are dealt out in turn."""
    if not (each := plan.study.tasks_each) or not plan.live:
        return list(plan.live)
    tasks = list(dict.fromkeys(contest.row.task_id for contest in plan.live.values()))
    offset, offered = number * each % len(tasks), set(tasks)
    dealt = [*(task for task in touched if task in offered), *tasks[offset:], *tasks[:offset]]
    mine = set(list(dict.fromkeys(dealt))[:each])
    return [lineup for lineup, contest in plan.live.items() if contest.row.task_id in mine]


@lru_cache(maxsize=32)
def _usual_sizes(plan: Plan) -> dict[int, int]:
    if plan.study.protocol == Protocol.ALL_PAIRS:
        return {pk: math.comb(len(contest.present), 2) for pk, contest in plan.live.items()}
    return {pk: usual_votes(len(c.present), len(c.cold_start), plan.constants) for pk, c in plan.live.items()}
