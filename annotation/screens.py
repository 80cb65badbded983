"""All that an annotator is shown. Nothing here names a model, or tells a check from a vote."""

import statistics
from dataclasses import dataclass

from annotation.media import handle_for
from annotation.models import Choice, Phase, Status
from annotation.plans import Plan
from annotation.questions import OUTCOMES, Answered, Question, as_preference
from annotation.sealing import ticket_for
from annotation.turns import Turn
from catalog.aspects.guidelines import Guideline
from catalog.models import Brief, Clip

PACE_NEEDS = 3  # Votes before the time left is estimated.
CLIPS_KEPT = 5000


@dataclass(frozen=True)
class Side:
    handle: str
    width: int
    height: int
    duration: float
    frame_times: list[float]


@dataclass(frozen=True)
class Pair:
    assignment: str
    task: str
    type: str
    prompt: str
    rubric: str
    first_frame: str
    last_frame: str
    left: Side
    right: Side
    aspect: Guideline | None  # None where the pair is judged overall.
    practice: bool
    min_watch: float


@dataclass(frozen=True)
class Progress:
    votes: int
    votes_left: int
    tasks_done: int
    tasks: int
    seconds_left: int | None


@dataclass(frozen=True)
class Feedback:
    expected: str
    correct: bool
    explanation: str


@dataclass(frozen=True)
class Screen:
    status: str  # voting, done, paused or closed
    pair: Pair | None
    upcoming: dict[str, Pair]  # What follows each choice.
    progress: Progress
    undoable: str | None
    feedback: Feedback | None  # On the latest answer, if that was practice.
    first_aspect: Guideline | None  # What practice asks about.
    completion_code: str
    completion_url: str


def screen(turn: Turn, lookahead: bool = True) -> Screen:
    study, seat = turn.plan.study, turn.seat
    question = turn.pending.question if turn.pending and study.status == Status.OPEN else None
    finished = not (question or seat.question)
    following: dict[str, Question] = {}
    if question and lookahead:
        for choice in (*study.verdicts, Choice.SKIP.value):
            if upcoming := seat.after(Answered(turn.position, question, choice)).question:
                following[choice] = upcoming
    last = seat.answers[-1] if seat.answers and study.status != Status.CLOSED else None
    pairs = {asked: _pair(turn, turn.position + 1, asked) for asked in set(following.values())}
    earned = finished and bool(seat.answers)
    return Screen(
        status="voting"
        if question
        else "done"
        if finished and study.status != Status.CLOSED
        else study.status,
        pair=_pair(turn, turn.position, question) if question else None,
        upcoming={choice: pairs[asked] for choice, asked in following.items()},
        progress=_progress(turn),
        undoable=ticket_for(turn.annotator, turn.plan.aspects, last.position, last.question)
        if last
        else None,
        feedback=_feedback(turn.plan, last) if last else None,
        first_aspect=_aspect(turn.plan, turn.plan.aspects[0]),
        completion_code=study.completion_code if earned else "",
        completion_url=study.completion_url if earned else "",
    )


def _pair(turn: Turn, position: int, question: Question) -> Pair:
    # The id holds the watch time that is shown, so that no later rise can refuse the vote.
    question = question._replace(min_watch=min(question.min_watch, turn.plan.study.min_watch))
    left, right = (_clip(turn.plan, question, pk) for pk in (question.left_clip_id, question.right_clip_id))
    brief = _brief(turn.plan, question.brief_id)
    frames = brief.first_frame, brief.last_frame
    first, last = (handle_for(turn.annotator, name, brief.pk) if name else "" for name in frames)
    return Pair(
        assignment=ticket_for(turn.annotator, turn.plan.aspects, position, question),
        task=left.task.name,
        type=left.task.type,
        prompt=brief.prompt,
        rubric="" if question.aspect else brief.rubric,  # A rubric is about the task as a whole.
        first_frame=first,
        last_frame=last,
        left=_side(turn, left),
        right=_side(turn, right),
        aspect=_aspect(turn.plan, question.aspect),
        practice=question.phase == Phase.PRACTICE,
        min_watch=question.min_watch,
    )


def _aspect(plan: Plan, key: str) -> Guideline | None:
    return plan.guidelines[key] if key else None


def _side(turn: Turn, clip: Clip) -> Side:
    video = clip.video
    handle = handle_for(turn.annotator, video.playable, clip.pk)
    return Side(handle, video.width, video.height, video.duration, video.frame_times)


def _clip(plan: Plan, question: Question, pk: int) -> Clip:
    if clip := plan.clips.get(pk):
        return clip
    contest = plan.contests.get(question.lineup_id or 0)
    clips = Clip.objects.select_related("video", "task").in_bulk({pk, *(contest.present if contest else ())})
    if len(plan.clips) > CLIPS_KEPT:
        plan.clips.clear()
    plan.clips.update(clips)
    return clips[pk]


def _brief(plan: Plan, pk: int | None) -> Brief:
    if pk not in plan.briefs:
        plan.briefs[pk] = Brief.objects.get(pk=pk) if pk else Brief()
    return plan.briefs[pk]


def _progress(turn: Turn) -> Progress:
    pairs_left, tasks_done, tasks = turn.seat.schedule.outlook()
    # Checks to come are counted from the start, so that the numbers do not stall on one and give it away.
    left = max(
        pairs_left * len(turn.plan.aspects) + turn.seat.checks_left(pairs_left), turn.pending is not None
    )
    seconds = round(left * statistics.median(turn.pace)) if len(turn.pace) >= PACE_NEEDS else None
    return Progress(len(turn.seat.answers) - turn.seat.practised, left, tasks_done, tasks, seconds)


def _feedback(plan: Plan, answer: Answered) -> Feedback | None:
    pair = plan.check_pairs.get(answer.question.check_pair_id or 0)
    if not pair or answer.question.phase != Phase.PRACTICE or answer.choice not in OUTCOMES:
        return None
    expected = pair.expected(answer.question.left_clip_id)
    return Feedback(expected, as_preference(answer.choice) == expected, pair.explanation)
