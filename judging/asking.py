"""A judge's questions as work for the ledger, and its answers as verdicts and scores."""

from collections.abc import Iterable, Iterator
from functools import cache

from catalog.frames import judge_frames
from judging.ledger.calls import chunked
from judging.ledger.work import Job, Settled, Work, lmm_work
from judging.models import Winner
from judging.providers import Usage
from judging.questions import Question, Questions
from judging.results import TABLES, readings_of

TOKEN_STEP = 32  # Calls are priced in steps, so that few prices are looked up.


def _unread(questions: Questions, asked: list[Question]) -> list[Question]:
    """Those that the judge has no answer to yet."""
    rows = readings_of(questions.judge).filter(brief=asked[0].scene.brief_id)
    if not questions.in_pairs:
        scored = set(rows.exclude(score=None).values_list("call", "clip_a"))
        return [each for each in asked if (each.key, each.first.clip_id) not in scored]
    judged = set(rows.exclude(winner=Winner.UNANSWERED).values_list("call", "clip_a", "clip_b"))
    return [
        each
        for each in asked
        if each.second and (each.key, each.first.clip_id, each.second.clip_id) not in judged
    ]


def _prefix(questions: Questions, question: Question) -> str:
    first, second = question.first.clip_id, question.second.clip_id if question.second else 0
    if questions.shares_clips:
        return f"{question.scene.brief_id} {first} {second}"
    return f"{question.scene.brief_id} {first * questions.in_pairs}"


def _jobs(questions: Questions, lineups: Iterable[list[Question]]) -> Iterator[Job]:
    estimator, cached = questions.estimator, questions.endpoint.is_remote

    @cache
    def cost(steps: int, output: int) -> float | None:
        tokens = steps * TOKEN_STEP
        costs = [estimator.cost(Usage(tokens, output, cache_write=written)) for written in (0, tokens)]
        return max(costs, key=lambda each: each or 0)

    for asked in filter(None, lineups):
        output = estimator.usage(asked[0].scene.request).output
        for question in _unread(questions, asked):
            tokens = questions.tokens(question)
            prefix = _prefix(questions, question) * cached
            yield Job(question.key, question, cost(-(-tokens // TOKEN_STEP), output), tokens + output, prefix)


def _store(project_id: int, questions: Questions, answers: list[Settled]) -> None:
    judge, rows = questions.judge, []
    for job, value, failure, cost in answers:
        _, scene, first, second, closing = job.subject
        fields = {"project_id": project_id, "judge_id": judge.pk, "call_id": job.key, "cost": cost}
        fields |= {"brief_id": scene.brief_id, "clip_a_id": first.clip_id}
        fields |= {"aspect": closing.aspect.key, "wording_id": closing.aspect.version_id}
        if second:
            fields |= {"clip_b_id": second.clip_id, "winner": Winner.UNANSWERED if failure else value}
        else:
            fields |= {"score": value}
        rows.append(fields)
    table = TABLES[judge.gives]
    failures = {"winner": Winner.UNANSWERED} if questions.in_pairs else {"score": None}
    settled = {each.job.key: each for each in answers}
    for keys in chunked(settled):
        earlier = table.objects.filter(call__in=keys, judge=judge, **failures)
        # A retry that failed again has added to the call's cost.
        superseded = [
            pk
            for pk, key, cost in earlier.values_list("pk", "call", "cost")
            if not settled[key].failure or settled[key].cost != cost
        ]
        table.objects.filter(pk__in=superseded).delete()
    table.objects.bulk_create([table(**fields) for fields in rows], ignore_conflicts=True)


def judging_work(project_id: int, questions: Questions, lineups: Iterable[list[Question]]) -> Work:
    judge, decoded = questions.judge, set()

    def decode(job: Job) -> None:
        for clip in filter(None, (job.subject.first, job.subject.second)):
            if clip.video.pk not in decoded:
                judge_frames(clip.video, judge.frames, questions.side)
                decoded.add(clip.video.pk)

    return lmm_work(
        questions.endpoint,
        _jobs(questions, lineups),
        request=lambda job: questions.request(job.subject),
        read=lambda job, answer: job.subject.closing.asking.read(answer, judge.rationale),
        store=lambda answers: _store(project_id, questions, answers),
        prepare=None if judge.native_video else decode,
        requests_per_minute=judge.requests_per_minute,
        tokens_per_minute=judge.tokens_per_minute,
    )
