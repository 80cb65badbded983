"""What became of a try at a call, and writing it down."""

import time
from dataclasses import dataclass
from typing import Any

from django.db.models import F

from judging.ledger.calls import Stored, save_calls
from judging.ledger.work import Answer, Job, Settled, Unreadable, Work
from judging.models import Attempt, Call, CallState, Result, Run
from judging.providers import ProviderError, RateLimited, Rejected, Reply, Stop

MOST_BAD_REPLIES = 3
BAD_REPLIES = (Result.REFUSED, Result.EMPTY, Result.UNREADABLE)


@dataclass
class Try:
    job: Job
    result: Result
    text: str  # The reply, or the error's message.
    cost: float | None
    reply: Reply | None = None
    error: ProviderError | None = None
    value: Any = None
    failure: str = ""
    last: bool = False  # Set where the call is not to be made again.
    sent: float = 0
    seconds: float = 0


def assess(work: Work, job: Job, outcome: Reply | ProviderError) -> Try:
    if isinstance(outcome, ProviderError):
        kinds = ((RateLimited, Result.RATE_LIMITED), (Rejected, Result.REJECTED), (Exception, Result.ERROR))
        result = next(result for kind, result in kinds if isinstance(outcome, kind))
        cost = outcome.reply.cost if outcome.reply else job.cost if outcome.billed else 0
        message, last = str(outcome), result == Result.REJECTED
        return Try(job, result, message, cost, outcome.reply, outcome, failure=message, last=last)
    cut_off = outcome.stop == Stop.LENGTH
    if outcome.stop == Stop.REFUSAL:
        result, failure = Result.REFUSED, "The model refused."
    elif not (outcome.text.strip() or outcome.probabilities):
        result, failure = (
            Result.EMPTY,
            "The reply was empty" + (": it ran out of tokens." if cut_off else "."),
        )
    else:
        try:
            value = work.read(job, Answer(outcome.text, outcome.probabilities, cut_off))
            return Try(job, Result.ANSWERED, outcome.text, outcome.cost, outcome, value=value)
        except Unreadable as error:
            result, failure = Result.UNREADABLE, str(error)
    return Try(job, result, outcome.text, outcome.cost, outcome, failure=failure)


def _row(run_id: int | None, attempt: Try) -> Attempt:
    row = Attempt(call_id=attempt.job.key, run_id=run_id, result=attempt.result, text=attempt.text)
    row.cost, row.seconds = attempt.cost, attempt.seconds
    if reply := attempt.reply:
        row.raw, usage = reply.raw, reply.usage
        row.input_tokens, row.cached_tokens, row.output_tokens = usage.input, usage.cached, usage.output
    elif attempt.error:
        row.raw = attempt.error.raw
    return row


def _after(before: Stored | None, attempt: Try) -> Call:
    call = Call(key=attempt.job.key, state=CallState.WAITING, cost=attempt.cost, changed=time.time())
    if before:
        call.tries = before.tries
        call.cost = None if before.cost is None or attempt.cost is None else before.cost + attempt.cost
        # After a mere error, the service may still be working on the job.
        call.handle = before.handle if attempt.result in (Result.ERROR, Result.RATE_LIMITED) else ""
    call.tries += attempt.result in BAD_REPLIES
    if attempt.reply and attempt.result == Result.ANSWERED:
        call.state, call.text, call.probabilities = (
            CallState.ANSWERED,
            attempt.text,
            attempt.reply.probabilities,
        )
    elif attempt.last or call.tries >= MOST_BAD_REPLIES:
        call.state, call.text, call.tries = CallState.FAILED, attempt.failure, 0
    return call


def record(
    run_id: int | None, tries: list[Try], stored: dict[str, Stored], holder_id: int | None = None
) -> list[Settled]:
    """Adds the attempts to their calls and to the run's spend. Gives the calls that this settles."""
    calls, settled = [], []
    for attempt in tries:
        before = stored.get(attempt.job.key)
        # A holder that was taken for dead may find its call in other hands. An answer is still kept.
        taken = before and before.holder_id not in (None, holder_id) and attempt.result != Result.ANSWERED
        if taken or (before and before.state == CallState.ANSWERED):
            continue
        calls.append(call := _after(before, attempt))
        if call.state != CallState.WAITING:
            settled.append(Settled(attempt.job, attempt.value, attempt.failure, call.cost))
    save_calls(
        calls, "state", "holder", "batch", "handle", "tries", "text", "probabilities", "cost", "changed"
    )
    Attempt.objects.bulk_create(_row(run_id, attempt) for attempt in tries)
    failed = sum(bool(each.failure) for each in settled)
    Run.objects.filter(pk=run_id or 0).update(
        spent=F("spent") + sum(attempt.cost or 0 for attempt in tries),
        unpriced=F("unpriced") + sum(attempt.cost is None for attempt in tries),
        answered=F("answered") + len(settled) - failed,
        failed=F("failed") + failed,
    )
    return settled
