"""One call to a judge, to see exactly what is sent and what comes back."""

import threading
from dataclasses import dataclass, replace
from typing import Any

from accounts.errors import UserError
from accounts.models import Project, User
from judging.asking import judging_work
from judging.designs import Scope, run_spec
from judging.inspection import wire_body
from judging.ledger.calls import stored_calls
from judging.ledger.runs import Terms, start_run
from judging.ledger.session import Session, drive
from judging.ledger.work import Settled, Work, lmm_job
from judging.models import Attempt, Call, CallState, Judge, Run, RunState
from judging.providers import Request
from judging.questions import Question, Questions, nothing_to_ask


@dataclass(frozen=True)
class Trial:
    request: Request
    body: dict[str, Any] | None  # As it goes to a hosted model, with digests in place of pictures.
    attempt: Attempt | None  # None where nothing could be sent.
    reading: str  # The winner or the score, or "".
    problem: str
    from_ledger: bool


def _first_question(questions: Questions, spec: dict[str, Any]) -> Question:
    lineups = [(brief, clips[:2]) for brief, clips in spec["lineups"][questions.judge.sampling]]
    if asked := next(filter(None, questions.by_lineup(lineups)), None):
        return asked[0]
    raise nothing_to_ask(questions.judge)


def _work(questions: Questions, question: Question) -> Work:
    """It stores no verdict, so the judge can still be changed in place."""
    job = lmm_job(questions.endpoint, questions.estimator, questions.request(question), question)
    return replace(judging_work(0, questions, []), jobs=[job], store=lambda answers: None)


def try_once(session: Session) -> None:
    spec = session.run.spec
    questions = Questions(Judge.objects.get(pk=spec["judges"][0]), wordings=spec["wordings"])
    session.work([_work(questions, _first_question(questions, spec))])


def trial_request(project: Project, judge: Judge) -> Request:
    spec = run_spec(project, [judge], Scope())
    questions = Questions(judge, wordings=spec["wordings"])
    return questions.request(_first_question(questions, spec))


def _reading(questions: Questions, question: Question) -> Settled | None:
    call, work = stored_calls([question.key]).get(question.key), _work(questions, question)
    return call.reading(work, *work.jobs) if call and call.state == CallState.ANSWERED else None


def try_judge(project: Project, judge: Judge, user: User | None = None) -> Trial:
    """The call goes through the ledger, so a later run does not pay for it again."""
    spec = run_spec(project, [judge], Scope())
    questions = Questions(judge, wordings=spec["wordings"])
    question = _first_question(questions, spec)
    if Call.objects.filter(key=question.key).exclude(batch=None).exists():
        raise UserError("The test's call is waiting in a provider's batch. Let that run finish first.")
    clips = [clip.clip_id for clip in (question.first, question.second) if clip]
    spec["lineups"] = {judge.sampling: [(question.scene.brief_id, clips)]}
    terms, title = Terms(concurrency=1, retry_failed=True), f"Test of {judge.name}"
    run = start_run(project, try_once, spec, terms, title=title, calls=1, estimate=None, user=user)
    stop = threading.Event()
    drive(run, stop, lambda _: stop.set() if run.attempts.exists() else None)
    Run.objects.filter(pk=run.pk).update(state=RunState.FINISHED)
    settled, attempt = _reading(questions, question), run.attempts.order_by("pk").last()
    from_ledger = bool(settled) and not attempt
    if from_ledger:
        attempt = Attempt.objects.filter(call=question.key).order_by("pk").last()
    problem = (
        ""
        if settled
        else run.message or (f"{attempt.get_result_display()}: {attempt.text}" if attempt else "")
    )
    request = questions.request(question)
    return Trial(
        request,
        wire_body(judge, request),
        attempt,
        str(settled.value) if settled else "",
        problem,
        from_ledger,
    )
