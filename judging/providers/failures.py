"""Sorts the services' errors by what the caller should do about them."""

import json
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from judging.providers.endpoint import Endpoint
from judging.providers.errors import Fatal, NoProbabilities, ProviderError, RateLimited, Rejected, Retryable
from judging.providers.keys import key_hint

LONGEST_RAW = 4_000
# These come as a 429 or a 400, and waiting does not help.
NO_CREDIT = re.compile(
    r"insufficient_quota|billing_hard_limit_reached|credit_balance_exhausted|(spend|usage)_limit_(exceeded|reached)"
    r"|credit balance is too low|reached your specified.{0,20}API usage limits|enable billing"
    r'|"quotaId":\s*"[^"]*PerDay',
    re.IGNORECASE,
)
BAD_KEY = re.compile(r"API_KEY_INVALID|invalid_api_key")
FLAGGED = re.compile(r'"flagged_input"')  # OpenRouter's moderation answers 403.
UNUSABLE_MODEL = re.compile(
    r"model_not_found|not a valid model ID|location is not supported|only supports Interactions"
)
QUOTED_KEY = re.compile(r"\bsk-[\w*.-]{6,}")  # OpenAI quotes both ends of a wrong key.
# For errors that come with no HTTP status: inside a 200, or as a line of a batch's results.
STATUS_OF = {
    **dict.fromkeys(("invalid_request_error", "context_length_exceeded", "request_too_large", 3, 9, 11), 400),
    **dict.fromkeys(("authentication_error", "permission_error", 7, 16), 401),
    **dict.fromkeys(("rate_limit_error", "rate_limit_exceeded", "overloaded_error", 8, 14), 429),
    "token_limit_exceeded": 429,
    **dict.fromkeys(("not_found_error", 5), 404),
    "billing_error": 402,
}


def failure(endpoint: Endpoint, status: int, raw: str, retry_after: str = "") -> ProviderError:
    """`raw` is the body, already without the key."""
    raw = QUOTED_KEY.sub("[key]", raw)
    error = _error_object(raw)
    if status == 200:
        code = error.get("code")
        named = STATUS_OF.get(code if isinstance(code, int | str) else "") or STATUS_OF.get(
            str(error.get("type"))
        )
        status = code if isinstance(code, int) and code >= 400 else named or 500
    said = f'{status}, "{" ".join(str(error.get("message", raw)).split())[:300]}"'
    kept = raw[:LONGEST_RAW]

    if status == 402 or NO_CREDIT.search(raw):
        return Fatal(f"The account behind {endpoint} is out of credit or quota ({said}).", raw=kept)
    if (status in (401, 403) and not FLAGGED.search(raw)) or BAD_KEY.search(raw):
        return Fatal(f"{endpoint} did not accept the key ({said}). {key_hint(endpoint)}", raw=kept)
    if status in (404, 405) or status < 400 or UNUSABLE_MODEL.search(raw):
        hint = "Check the model's name and the base URL."
        return Fatal(f"{endpoint} is not available at {endpoint.address} ({said}). {hint}", raw=kept)
    wait = _seconds_to_wait(retry_after, raw)
    if status in (429, 503, 529):
        return RateLimited(f"{endpoint} is rate limited or overloaded ({said}).", raw=kept, retry_after=wait)
    if status >= 500 or status in (408, 409, 499):
        timed_out = status in (408, 499, 504, 524)
        return Retryable(f"{endpoint} failed ({said}).", raw=kept, retry_after=wait, billed=timed_out)
    if "logprob" in raw.lower():
        return NoProbabilities(f"{endpoint} gives no token probabilities ({said}).", raw=kept)
    return Rejected(f"{endpoint} rejected the request ({said}).", raw=kept)


def _error_object(raw: str) -> dict[str, object]:
    with suppress(ValueError, AttributeError, RecursionError):
        document = json.loads(raw)
        error = document.get("error") or document
        return error if isinstance(error, dict) else {"message": error}
    return {}


def _seconds_to_wait(header: str, raw: str) -> float | None:
    # Gemini gives the wait in the body.
    if seconds := re.fullmatch(r"(\d{1,9}(\.\d+)?)", header) or re.search(
        r'"retryDelay":\s*"(\d+(\.\d+)?)s"', raw
    ):
        return float(seconds[1])
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return None
