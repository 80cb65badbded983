"""What to ask one annotator next: the protocol's pairs, with practice, aspects and checks among them."""

from dataclasses import dataclass, replace
from functools import cached_property

from annotation.models import Annotator, CheckPair, Phase
from annotation.plans import Plan
from annotation.protocols import OPENERS
from annotation.protocols.base import Schedule
from annotation.protocols.task_by_task import seed_of
from annotation.questions import OUTCOMES, Answered, Question, read_answers
from ranking.scheduling.chance import draw

# A repeat is of a vote this many answers back: too far to recall, and mostly on the same task.
REPEAT_NEAREST, REPEAT_FURTHEST = 4, 30


@dataclass(frozen=True)
class Seat:
    """It follows from the plan and the standing answers alone, so that a replay gives it again."""

    plan: Plan
    seed: int
    schedule: Schedule
    answers: tuple[Answered, ...]
    votes: int  # The answers that are not checks.
    practised: int
    checked: frozenset[int]  # The check pairs that are answered.

    @cached_property
    def question(self) -> Question | None:
        if follow_up := self._next_aspect():
            return follow_up
        if not (scheduled := self.schedule.question()):
            return None
        return self._practice() or self._gold(scheduled.task_id) or self._repeat() or scheduled

    def after(self, answer: Answered) -> "Seat":
        question = answer.question
        steers = _steers(self.plan, question)
        return replace(
            self,
            schedule=self.schedule.after(question, answer.choice) if steers else self.schedule,
            answers=(*self.answers, answer),
            votes=self.votes + (not question.is_check),
            practised=self.practised + (question.phase == Phase.PRACTICE),
            checked=self.checked | {question.check_pair_id} if question.check_pair_id else self.checked,
        )

    def checks_left(self, pairs_left: int) -> int:
        """About how many gold pairs and repeats will come among that many pairs."""
        study = self.plan.study
        gold = self._slots(Phase.GOLD, study.gold_every, pairs_left)
        return min(gold, len(self._unseen(Phase.GOLD))) + self._slots(
            Phase.REPEAT, study.repeat_every, pairs_left
        )

    def _next_aspect(self) -> Question | None:
        if len(self.plan.aspects) == 1 or not self.answers:
            return None
        _, question, choice = self.answers[-1]
        if question.is_check or choice not in OUTCOMES or not self.plan.offers(question):
            return None
        later = self.plan.aspects[self.plan.aspects.index(question.aspect) + 1 :]
        return question._replace(aspect=later[0], min_watch=0) if later else None

    def _unseen(self, kind: str) -> list[CheckPair]:
        return [
            pair for pk, pair in self.plan.check_pairs.items() if pair.kind == kind and pk not in self.checked
        ]

    def _practice(self) -> Question | None:
        pairs = self._unseen(Phase.PRACTICE)
        return self._ask(pairs[0]) if pairs else None

    def _gold(self, task_id: int) -> Question | None:
        if not self._slots(Phase.GOLD, self.plan.study.gold_every, 1) or not (
            pairs := self._unseen(Phase.GOLD)
        ):
            return None
        # One from the task at hand does not stand out.
        return self._ask(
            min(pairs, key=lambda pair: (pair.better.task_id != task_id, draw(self.seed, pair.pk)))
        )

    def _repeat(self) -> Question | None:
        if not self._slots(Phase.REPEAT, self.plan.study.repeat_every, 1):
            return None
        repeated = {answer.question.repeats for answer in self.answers[-REPEAT_FURTHEST:]}
        earlier = [
            (position, question)
            for position, question, choice in self.answers[-REPEAT_FURTHEST : 1 - REPEAT_NEAREST]
            if choice in OUTCOMES
            and position not in repeated
            and _steers(self.plan, question)
            and self.plan.offers(question)
        ]
        if not earlier:
            return None
        position, question = earlier[draw(self.seed, "repeat", self.votes) % len(earlier)]
        return question.swapped()._replace(phase=Phase.REPEAT.value, repeats=position)

    def _slots(self, phase: str, every: int, pairs_ahead: int) -> int:
        """The checks before the next few pairs: one in each run of `every`, at an unforeseeable place."""
        if not every:
            return 0

        def before(pairs: int) -> int:
            runs, place = divmod(pairs, every)
            return runs + (place > draw(self.seed, phase, runs) % every)

        pairs = self.votes // len(self.plan.aspects)
        just_checked = bool(self.answers) and self.answers[-1].question.phase in (phase, Phase.REPEAT)
        return max(0, before(pairs + pairs_ahead) - before(pairs + just_checked))

    def _ask(self, pair: CheckPair) -> Question:
        task = pair.better.task
        sides = pair.better_id, pair.worse_id, pair.better.model_id, pair.worse.model_id
        setting = pair.kind, self.plan.aspects[0], self.plan.study.min_watch
        question = Question(*setting, task.pk, *sides, task.brief_id, check_pair_id=pair.pk)
        return question.swapped() if draw(self.seed, "side", pair.pk) % 2 else question


def _steers(plan: Plan, question: Question) -> bool:
    return not question.is_check and question.aspect == plan.aspects[0]


def recorded_endings(plan: Plan, annotator: Annotator) -> dict[int, str]:
    rows = annotator.endings.values_list("lineup", "edition", "reason")
    return {pk: reason for pk, edition, reason in rows if edition == plan.contests[pk].row.edition}


def load_seat(plan: Plan, annotator: Annotator, endings: dict[int, str]) -> Seat:
    answers = read_answers(annotator.assignments.all())
    steering = [answer for answer in answers if _steers(plan, answer.question)]
    return Seat(
        plan,
        seed_of(plan, annotator),
        OPENERS[plan.study.protocol](plan, annotator, steering, endings),
        tuple(answers),
        votes=sum(not answer.question.is_check for answer in answers),
        practised=sum(answer.question.phase == Phase.PRACTICE for answer in answers),
        checked=frozenset(pk for answer in answers if (pk := answer.question.check_pair_id)),
    )
