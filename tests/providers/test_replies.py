import json

import pytest

from judging.providers import Stop
from tests.providers.helpers import ask, ask_all, frames, pair


def test_the_answer_follows_the_frames(server, endpoint):
    requests = [pair(), pair(frames(1, blur=2), frames(2)), pair(frames(1), frames(2))]
    replies = ask_all(endpoint, requests)
    assert [reply.text for reply in replies] == ["better", "worse", "similar"]
    assert [media.data for media in server.calls[0].media] == [image.load() for image in requests[0].media]
    assert server.calls[0].system == "You judge videos."


def test_a_reply_holds_its_usage_cost_and_raw_body(server, endpoint):
    reply = ask(endpoint)
    [call] = server.calls
    assert (reply.usage.input, reply.usage.output) == (call.input_tokens, call.output_tokens)
    assert reply.stop == Stop.END
    assert reply.cost > 0
    assert endpoint.model in json.loads(reply.raw).values()


def test_a_refusal_is_a_paid_reply(server, endpoint):
    server.inject("refusal")
    reply = ask(endpoint)
    assert reply.stop == Stop.REFUSAL
    assert reply.cost > 0


def test_a_reply_cut_off_says_so(server, endpoint):
    server.decide = lambda call: "word " * 10_000
    assert ask(endpoint).stop == Stop.LENGTH


@pytest.mark.parametrize(
    ("sent", "read"),
    [("<think>worse?</think>\nbetter", "better"), ("<think>better, or", ""), ("bet\0ter", "better")],
)
def test_only_the_storable_answer_is_kept_as_text(server, sent, read):
    server.decide = lambda call: sent
    assert ask(server.endpoint(model="open-model")).text == read
