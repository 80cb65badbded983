"""Holds our wire formats and the stand-ins to the vendors' own SDKs, driven by Pydantic AI."""

import asyncio

import httpx2
import pydantic_ai
import pytest
from pydantic_ai.direct import model_request
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.google import GoogleProvider
from pydantic_ai.providers.openai import OpenAIProvider

from judging.providers import CachePoint, Text
from tests.providers.helpers import ask, pair, submit

SDKS = {
    "openai": (OpenAIChatModel, OpenAIProvider),
    "anthropic": (AnthropicModel, AnthropicProvider),
    "gemini": (GoogleModel, GoogleProvider),
}


def with_sdk(endpoint, work):
    async def run():
        model, provider = SDKS[endpoint.provider]
        async with httpx2.AsyncClient(trust_env=False, timeout=60) as client:
            provider = provider(api_key="unused", base_url=endpoint.base_url, http_client=client)
            return await work(model(endpoint.model, provider=provider))

    return asyncio.run(run())


def sdk_part(part):
    if isinstance(part, CachePoint):
        return pydantic_ai.CachePoint()
    return (
        part.text
        if isinstance(part, Text)
        else pydantic_ai.BinaryContent(part.load(), media_type=part.media_type)
    )


def test_the_sdk_sends_the_same_call_and_reads_the_same_reply(server, endpoint):
    request = pair(instructions="Compare. " * 2_000)
    user = pydantic_ai.UserPromptPart([sdk_part(part) for part in request.parts])
    message = pydantic_ai.ModelRequest([pydantic_ai.SystemPromptPart(request.system), user])
    ask(endpoint, request)
    ours = ask(endpoint, request)
    theirs = with_sdk(
        endpoint, lambda model: model_request(model, [message], model_settings={"max_tokens": 999})
    )
    assert len({(call.fingerprint, *call.marks) for call in server.calls}) == 1
    assert ours.text == theirs.text
    assert (ours.usage.input, ours.usage.cached) == (
        theirs.usage.input_tokens,
        theirs.usage.cache_read_tokens,
    )
    assert ours.usage.cached > 0


async def read_openai(client, batch_id):
    batch = await client.batches.retrieve(batch_id)
    return (await client.files.content(batch.output_file_id)).json()["response"]["body"]["choices"][0][
        "message"
    ]["content"]


async def read_anthropic(client, batch_id):
    [row] = [row async for row in await client.messages.batches.results(batch_id)]
    return row.result.message.content[0].text


async def read_gemini(client, batch_id):
    batch = await client.aio.batches.get(name=batch_id)
    assert (batch.display_name, batch.state) == ("label", "JOB_STATE_SUCCEEDED")
    return (await client.aio.files.download(file=batch.dest.file_name)).decode()


@pytest.mark.parametrize(
    ("provider", "read"), [("openai", read_openai), ("anthropic", read_anthropic), ("gemini", read_gemini)]
)
def test_the_sdk_reads_a_batch_that_we_submitted(server, provider, read):
    endpoint = server.endpoint(provider)
    batch_id = submit(endpoint, {"a": pair()})
    assert "better" in with_sdk(endpoint, lambda model: read(model.client, batch_id))
