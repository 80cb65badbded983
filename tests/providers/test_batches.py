import time

import pytest

from judging.providers import Endpoint, Estimator, Fatal, Rejected, Retryable, Stop
from tests.providers.helpers import frames, pair, submit, with_batches


def results(endpoint, batch_id, requests):
    return with_batches(endpoint, lambda batches: batches.results(batch_id, requests))


def test_results_are_matched_by_custom_id_at_half_price(server, endpoint):
    requests = {"sharp-first": pair(), "sharp-second": pair(frames(1, blur=2), frames(2))}
    server.hold_batches = True
    batch_id = submit(endpoint, requests)
    assert not with_batches(endpoint, lambda batches: batches.ended(batch_id))
    with pytest.raises(Retryable, match="has not ended"):
        results(endpoint, batch_id, requests)
    server.hold_batches = False
    replies = results(endpoint, batch_id, requests)
    assert {name: reply.text for name, reply in replies.items()} == {
        "sharp-first": "better",
        "sharp-second": "worse",
    }
    reply = replies["sharp-second"]
    assert reply.cost == pytest.approx(Estimator(endpoint).cost(reply.usage) / 2)


@pytest.mark.parametrize(
    ("fault", "kind"), [("invalid", Rejected), ("server_error", Retryable), ("quota", Fatal)]
)
def test_one_failed_request_costs_only_itself(server, endpoint, fault, kind):
    requests = {"a": pair(), "b": pair(), "c": pair()}
    server.inject("refusal", fault)
    outcomes = results(endpoint, submit(endpoint, requests), requests)
    assert (outcomes["a"].text, type(outcomes["b"]), outcomes["c"].stop) == ("better", kind, Stop.REFUSAL)


def test_a_cancelled_batch_gives_what_had_run(server, endpoint):
    requests = {"ran": pair(), "never-ran": pair()}
    server.hold_batches = True
    batch_id = submit(endpoint, requests)
    for _ in range(2):
        with_batches(endpoint, lambda batches: batches.cancel(batch_id))
    outcomes = results(endpoint, batch_id, requests)
    assert outcomes["ran"].text == "better"
    assert isinstance(outcomes["never-ran"], Retryable)
    assert not outcomes["never-ran"].billed


def test_a_batch_whose_id_was_lost_is_found_among_others(endpoint):
    since = time.time()
    ids = [submit(endpoint, {f"call-{n}": pair()}, f"label-{n}") for n in range(5)]
    assert with_batches(endpoint, lambda batches: batches.find("label-0", ["call-0"], since)) == ids[0]
    assert with_batches(endpoint, lambda batches: batches.find("unsent", ["call-9"], since)) is None


def test_anthropic_cannot_tell_while_a_likely_batch_runs(server):
    endpoint = server.endpoint("anthropic")
    server.hold_batches = True
    submit(endpoint, {"a": pair()})
    with pytest.raises(Retryable, match="once it has ended"):
        with_batches(endpoint, lambda batches: batches.find("label", ["a"], time.time()))
    assert with_batches(endpoint, lambda batches: batches.find("other", ["b", "c"], time.time())) is None


@pytest.mark.parametrize(
    ("limit", "value", "taken"), [("most_requests", 3, 3), ("most_bytes", 150_000, None)]
)
def test_a_pack_stays_within_the_limits(endpoint, limit, value, taken):
    requests = {"too-many": pair(frames(1) * 1_000)} | {str(n): pair() for n in range(20)}

    async def work(batches):
        setattr(batches, limit, value)
        return await batches.pack(requests.items())

    pack = with_batches(endpoint, work)
    size, count = sum(map(len, pack.chunks)), len(pack.custom_ids)
    assert list(pack.rejected) == ["too-many"]
    assert pack.custom_ids == tuple(map(str, range(count)))
    assert count == taken or size <= value < size / count * (count + 1)


def test_a_provider_without_batches_says_so():
    with pytest.raises(Fatal, match="no batch API"):
        with_batches(Endpoint.parse("baseline:pixels"), None)
