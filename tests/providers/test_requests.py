import asyncio
import json
from dataclasses import replace

import pytest

from accounts.errors import UserError
from judging.providers import CachePoint, Endpoint, Fatal, Price, Rejected, Request, Text, Video, connect
from tests.providers.helpers import ask, ask_all, frames, pair, unmarked

LONG = "Judge the two clips by these criteria. " * 500


@pytest.mark.parametrize(
    ("name", "url", "expected"),
    [
        (
            " OpenAI: llava:7b ",
            "http://localhost:1/v1/chat/completions",
            ("openai", "llava:7b", "http://localhost:1/v1"),
        ),
        ("openai:gpt-4o", "https://api.openai.com/v1/", ("openai", "gpt-4o", "")),
        ("google:gemini-2.5-pro", "", ("gemini", "gemini-2.5-pro", "")),
        ("anthropic:claude", "http://localhost:1/v1", ("anthropic", "claude", "http://localhost:1")),
    ],
)
def test_an_endpoint_is_read_as_people_type_it(name, url, expected):
    assert Endpoint.parse(name, url) == Endpoint(*expected)


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("gpt-4o", ""),
        ("openai:", ""),
        ("baseline:best", ""),
        ("openai:m", "localhost:8000"),
        ("local:m", "http://x"),
    ],
)
def test_an_endpoint_that_cannot_work_is_refused(name, url):
    with pytest.raises(UserError):
        Endpoint.parse(name, url)


def test_identity_changes_with_what_can_change_the_answer_and_nothing_else():
    request, endpoint = pair(), Endpoint("openai", "gpt-4o")
    assert unmarked(request).identity() == request.identity()
    assert replace(endpoint, price=Price(1, 2)).identity() == endpoint.identity()
    variants = [
        *(request, pair(frames(1)[::-1]), pair(instructions="Other"), pair(probabilities=True)),
        *(pair(answer_tokens=99), replace(request, system="Other")),
        *(endpoint, replace(endpoint, temperature=1), replace(endpoint, reasoning="high")),
        replace(endpoint, base_url="http://localhost:1"),
    ]
    assert len({json.dumps(variant.identity()) for variant in variants}) == len(variants)


@pytest.mark.parametrize(
    ("provider", "model", "lowest"),
    [
        ("openai", "gpt-5", '"reasoning_effort": "minimal"'),
        ("openai", "gpt-5.6", '"reasoning_effort": "none"'),
        ("openai", "o3", '"reasoning_effort": "low"'),
        ("anthropic", "claude-opus-5-5", '"effort": "low"'),
        ("gemini", "gemini-3-flash-preview", '"MINIMAL"'),
        ("openrouter", "google/gemini-2.5-pro", '"effort": "low"'),
    ],
)
def test_reasoning_is_the_lowest_on_offer_and_leaves_room_for_the_answer(server, provider, model, lowest):
    assert ask(server.endpoint(provider, model), pair(answer_tokens=4)).text == "better"
    assert lowest in json.dumps(server.calls[0].settings)


@pytest.mark.parametrize("reasoning", ["low", "medium", "high"])
def test_more_reasoning_can_be_asked_for(server, reasoning):
    for provider, model in (("openai", "gpt-5.6"), ("anthropic", None), ("gemini", None), ("openai", "open")):
        reply = ask(server.endpoint(provider, model, reasoning=reasoning))
        assert (reply.text, reply.usage.output > 100) == ("better", True)


def test_a_temperature_is_never_dropped_silently(server):
    with pytest.raises(Fatal, match="takes no temperature"):
        ask(server.endpoint(model="gpt-5", temperature=0.5))
    ask(server.endpoint(temperature=0.5))
    assert server.calls[0].settings["temperature"] == 0.5


@pytest.mark.parametrize(
    ("provider", "model"), [("openai", "gpt-5.6"), ("anthropic", None), ("gemini", None)]
)
def test_a_shared_prefix_is_read_from_the_cache_and_costs_less(server, provider, model):
    requests = [pair(second=frames(2, seed=seed), instructions=LONG) for seed in (1, 2)]
    first, second = ask_all(server.endpoint(provider, model), requests)
    assert first.usage.cached == 0
    assert second.usage.cached == server.calls[1].cached_tokens > len(LONG) / 4
    assert second.cost < first.cost / 2


def test_many_cache_points_and_blank_text_still_fit_anthropic(server):
    parts = [CachePoint(), Text(" ")] + [
        part for frame in frames(1, count=6) for part in (frame, CachePoint())
    ]
    ask(server.endpoint("anthropic"), Request(tuple(parts)))
    assert server.calls[0].marks == [3, 4, 5, 6]


def test_any_text_arrives_as_it_was_written(server, endpoint):
    text = 'A "quoted" \\ {brace} 猫 🐈\n </think>'
    ask(endpoint, pair(instructions=text))
    assert server.calls[0].parts[0] == text


def test_frames_are_read_once_for_calls_that_start_together(server):
    reads = []
    shared = [replace(frame, load=lambda frame=frame: reads.append(1) or frame.load()) for frame in frames(1)]

    async def run():
        async with connect(server.endpoint()) as provider:
            await asyncio.gather(*(provider.complete(pair(shared)) for _ in range(8)))
            return provider.preview(pair(shared))

    preview = asyncio.run(run())
    assert len(reads) == len(shared)
    assert preview.pop("messages")[1]["content"][2]["image_url"]["url"].endswith(f"<{shared[0].digest}>")
    assert preview == server.calls[0].settings


@pytest.mark.parametrize(
    ("change", "count", "cause"),
    [
        ({}, 101, "takes 100 images"),
        ({"width": 2_001}, 21, "at most 2,000 pixels"),
        ({"load": lambda: bytes(4_000_000), "digest": "large"}, 1, "5 MB for one image"),
        ({"load": lambda: bytes(3_000_000), "digest": "large"}, 9, "32 MB for a request"),
    ],
)
def test_a_request_past_a_limit_is_never_sent(server, change, count, cause):
    with pytest.raises(Rejected, match=cause):
        ask(server.endpoint("anthropic"), Request((replace(frames(1)[0], **change),) * count))
    assert not server.counts


def test_native_video_goes_where_it_is_taken(server):
    server.decide = lambda call: f"{call.media[0].media_type} {call.media[0].data.decode()}"
    request = Request((Video("digest", 2.5, lambda: b"clip"), Text("Rate it.")))
    assert ask(server.endpoint("gemini"), request).text == "video/mp4 clip"
    assert ask(server.endpoint(model="open-model"), request).text == "video/mp4 clip"
    with pytest.raises(Fatal, match="does not take native video"):
        ask(server.endpoint("anthropic"), request)
