import json
from dataclasses import replace

import pytest

from judging.providers import Endpoint, Estimator, Image, Price, Usage
from judging.providers.remote import RemoteProvider
from tests.providers.helpers import ask, ask_all, frames, pair


def unread(width, height):
    return Image("digest", width, height, load=None)


@pytest.mark.parametrize(
    ("name", "size", "tokens"),
    [
        ("openai:gpt-4o", (1024, 1024), 765),
        ("openai:gpt-4o", (2048, 4096), 1_105),
        ("openai:gpt-4o-mini", (1280, 720), 36_835),
        ("openai:gpt-5", (1280, 720), 910),
        ("openai:gpt-4.1-mini", (1024, 1024), 1_659),
        ("openai:gpt-5.6", (1280, 720), 1_104),
        ("anthropic:claude-haiku-4-5", (1280, 720), 1_196),
        ("anthropic:claude-sonnet-4-20250514", (3840, 2160), 1_600),
        ("anthropic:claude-sonnet-5-5", (2356, 1530), 4_675),
        ("gemini:gemini-2.5-flash", (384, 384), 258),
        ("gemini:gemini-2.5-flash", (960, 540), 1_548),
        ("gemini:gemini-3.5-flash", (1280, 720), 1_120),
        ("openrouter:anthropic/claude-opus-4.7", (1920, 1080), 2_691),
    ],
)
def test_image_tokens_follow_each_vendors_rule(name, size, tokens):
    assert Estimator(Endpoint.parse(name)).tokens(unread(*size)) == tokens


def test_an_unknown_price_stays_unknown(server):
    endpoint = server.endpoint(model="lab-model")
    estimator = Estimator(endpoint)
    assert estimator.price_source is estimator.ceiling(pair()) is estimator.cost(Usage(9, 9)) is None
    assert ask(endpoint).cost is None


def test_an_entered_price_wins_and_is_halved_in_a_batch():
    endpoint = Endpoint("openai", "gpt-4o", price=Price(2, 10, cached=0.5))
    usage = Usage(input=1_000_000, output=100_000, cached=400_000, cache_write=100_000)
    assert Estimator(endpoint).cost(usage) == pytest.approx(1.2 + 0.2 + 1.0)
    assert Estimator(endpoint, batch=True).cost(usage) == pytest.approx(1.2)


def test_a_list_price():
    estimator = Estimator(Endpoint("anthropic", "claude-haiku-4-5"))
    assert estimator.cost(Usage(10_000, 100, cached=5_000, cache_write=4_000)) == pytest.approx(0.007)
    assert "list price" in estimator.price_source


@pytest.mark.parametrize(("provider", "model"), [("openai", "gpt-4o"), ("anthropic", "claude-opus-5-5")])
def test_estimates_are_near_the_bill_and_the_ceiling_is_above_it(server, provider, model):
    endpoint, first = server.endpoint(provider, model), frames(1, size=(1280, 720), count=2)
    requests = [pair(first, frames(2, size=(1280, 720), count=2, seed=seed)) for seed in (1, 2)]
    estimator = Estimator(endpoint)
    for reply, request, sent in zip(ask_all(endpoint, requests), requests, (0, 2), strict=True):
        usage = estimator.usage(request, sent)
        assert vars(replace(usage, output=0)) == pytest.approx(vars(replace(reply.usage, output=0)), rel=0.05)
    server.decide = lambda call: "word " * 10_000
    request = pair(first, first, instructions="New")
    assert ask(endpoint, request).cost < estimator.ceiling(request)


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({"prompt_tokens": 9, "cost": 0.25}, 0.25),
        (
            {
                "prompt_tokens": 9,
                "cost": 0.25,
                "is_byok": True,
                "cost_details": {"upstream_inference_cost": 5},
            },
            5.25,
        ),
        (None, None),
    ],
)
def test_openrouters_own_cost_is_used_and_missing_usage_is_estimated(server, usage, cost):
    endpoint = server.endpoint("openrouter", "a/b", price=Price(1, 1))
    raw = json.dumps({"choices": [{"message": {"content": "better"}}], "usage": usage})
    estimator = Estimator(endpoint)
    assert RemoteProvider(endpoint, 1).decode(pair(), raw).cost == (
        cost or estimator.cost(estimator.usage(pair()))
    )
