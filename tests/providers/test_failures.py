import json
import socket
from email.utils import formatdate

import pytest

from judging.providers import Endpoint, Fatal, ProviderError, RateLimited, Rejected, Retryable
from judging.providers.failures import failure
from tests.providers.helpers import ask


def failure_of(endpoint, **options):
    with pytest.raises(ProviderError) as caught:
        ask(endpoint, **options)
    return caught.value


def test_each_fault_has_its_kind_and_is_tried_once(server, endpoint):
    expected = {
        "rate_limit": (RateLimited, False),
        "overloaded": (RateLimited, False),
        "server_error": (Retryable, False),
        "error_in_200": (Retryable, False),
        "not_json": (Retryable, True),
        "quota": (Fatal, False),
        "bad_key": (Fatal, False),
        "not_found": (Fatal, False),
        "invalid": (Rejected, False),
        "too_large": (Rejected, False),
    }
    server.inject(*expected)
    errors = {fault: failure_of(endpoint) for fault in expected}
    assert {fault: (type(error), error.billed) for fault, error in errors.items()} == expected
    assert server.counts["received"] == len(expected)
    assert "out of credit" in str(errors["quota"])
    assert "did not accept the key" in str(errors["bad_key"])


def test_the_wait_that_a_service_asks_for_is_passed_on(server, endpoint):
    server.retry_after = 7.5
    server.inject("rate_limit")
    assert failure_of(endpoint).retry_after == 7.5


def test_a_time_out_may_have_been_billed(server):
    server.inject("timeout")
    error = failure_of(server.endpoint(), timeout=0.2)
    assert (type(error), error.billed) == (Retryable, True)


def test_a_server_that_is_not_running_was_not_billed():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        error = failure_of(Endpoint("openai", "open-model", address))
    assert (type(error), error.billed) == (Retryable, False)
    assert address in str(error)


def test_a_base_url_without_its_path_names_the_cause(server):
    error = failure_of(Endpoint("openai", "open-model", server.url))
    assert isinstance(error, Fatal)
    assert "base URL" in str(error)


@pytest.mark.parametrize(
    ("status", "error", "kind"),
    [
        (200, {"code": 429, "message": "Rate limited upstream"}, RateLimited),
        (200, {"code": 402, "message": "Insufficient credits"}, Fatal),
        (200, {"code": "context_length_exceeded"}, Rejected),
        (200, "Model is loading", Retryable),
        (403, {"code": 403, "metadata": {"reasons": ["violence"], "flagged_input": "..."}}, Rejected),
        (429, {"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}, Fatal),
        (429, {"code": "project_spend_limit_exceeded"}, Fatal),
        (307, {}, Fatal),
    ],
)
def test_rarer_errors_are_sorted_too(status, error, kind):
    assert type(failure(Endpoint("openrouter", "a/b"), status, json.dumps({"error": error}))) is kind


@pytest.mark.parametrize(
    ("header", "seconds"), [("soon", None), ("", None), ("-1", None), (formatdate(0), 0)]
)
def test_a_wait_given_as_a_date_or_as_nonsense(header, seconds):
    assert failure(Endpoint("openai", "gpt-4o"), 429, "", header).retry_after == seconds
