"""Tells a call that cannot be answered from a service that cannot answer."""

import time

from judging.ledger.attempts import Try
from judging.models import Result
from judging.providers import Fatal, Retryable

MOST_ERRORS = 6  # Time-outs and server faults, for one call.
OUTAGE_ERRORS = 8  # In a row. From here on, calls go one at a time.
OUTAGE_SECONDS = 600
UNREACHED_SECONDS = 5  # For a service that has not replied at all, and is not just busy.
HOPELESS_FAILURES = 100  # With no answer among them.
LONGEST_WAIT = 30


class Health:
    def __init__(self) -> None:
        self.stop_reason = ""
        self._errors: dict[str, int] = {}
        self._streak = self._failures = 0
        self._since = 0.0
        self._replied = self._answered = False

    def note(self, attempt: Try, *, in_batch: bool = False) -> None:
        """Marks the try as the last where its call has had enough, and may set `stop_reason`."""
        self._replied |= in_batch
        if isinstance(attempt.error, Fatal):
            self.stop_reason = attempt.text
        elif isinstance(attempt.error, Retryable):
            self._note_error(attempt)
            if in_batch and attempt.result == Result.ERROR:
                self._streak = 0  # An expired batch fails all its calls at once, and is no outage.
        else:
            self._streak, self._replied = 0, True
            self._errors.pop(attempt.job.key, None)
            self._answered |= attempt.result == Result.ANSWERED
            self._failures += attempt.result != Result.ANSWERED
            if not self._answered and self._failures >= HOPELESS_FAILURES:
                self.stop_reason = f"None of the first {self._failures} replies was usable. {attempt.failure}"

    def _note_error(self, attempt: Try) -> None:
        self._since = self._since if self._streak else time.time()
        self._streak += 1
        busy = attempt.result == Result.RATE_LIMITED
        errors = self._errors[attempt.job.key] = self._errors.get(attempt.job.key, 0) + (not busy)
        patience = OUTAGE_SECONDS if self._replied or busy else UNREACHED_SECONDS
        if errors >= MOST_ERRORS and self._replied:
            attempt.last = True
        elif errors >= MOST_ERRORS or (
            self._streak >= OUTAGE_ERRORS and time.time() - self._since > patience
        ):
            self.stop_reason = f"The service keeps failing. {attempt.text}"

    def delay(self, attempt: Try) -> float:
        """Seconds before this call is made again."""
        errors = self._errors.get(attempt.job.key, 0)
        return min(LONGEST_WAIT, 0.125 * 2**errors) if errors else 0

    def closure(self, attempt: Try) -> float | None:
        """Seconds for which the whole service is left alone after this try, or None if it is well."""
        if not isinstance(attempt.error, Retryable):
            return None
        if attempt.error.retry_after is not None:
            return min(OUTAGE_SECONDS, attempt.error.retry_after)
        if attempt.result == Result.RATE_LIMITED or self._streak >= OUTAGE_ERRORS:
            return min(LONGEST_WAIT, 0.1 + (time.time() - self._since) / 2) if self._streak else 0
        return None
