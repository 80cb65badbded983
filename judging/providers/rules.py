"""What a model accepts: its lowest reasoning effort, a temperature, token probabilities, cache marks.

Pydantic AI keeps those rules per model. It builds one small sample request for each endpoint, which
is never sent, and every real request copies the sample's settings. Megabytes of frames therefore
pass through no SDK, and no SDK holds a key or retries.
"""

import asyncio
import json
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from judging.providers.endpoint import Endpoint
from judging.providers.errors import Fatal
from judging.providers.messages import Request

TOP_TOKENS = 20
# Output caps count reasoning. A model that is not known to reason still gets some room, in case it does.
REASONING_ROOM = {"lowest": 4_096, "low": 4_096, "medium": 16_384, "high": 30_000}
SPARE_ROOM = 1_024
OPENAI_MODEL = re.compile(r"(ft:)?(gpt-\d|o\d|chatgpt)")
# Its own thread, since the caller may be inside an event loop; just one, since warning filters are global.
_sampler = ThreadPoolExecutor(1)


@dataclass(frozen=True)
class Rules:
    settings: dict[str, Any]  # The request's fields but for its content, with probabilities asked for.
    reasons: bool
    room: int
    cache_mark: dict[str, Any] = field(default_factory=dict)
    system_role: str = "system"
    headers: dict[str, str] = field(default_factory=dict)

    def output_cap(self, request: Request) -> int:
        return request.answer_tokens + self.room

    @property
    def generation(self) -> dict[str, Any]:
        return self.settings.get("generationConfig", self.settings)


@lru_cache(maxsize=256)
def rules_for(endpoint: Endpoint) -> Rules:
    if endpoint.provider == "openai" and endpoint.base_url and not OPENAI_MODEL.match(endpoint.model):
        return _plain_rules(endpoint)
    rules = _sampler.submit(asyncio.run, _sampled_rules(endpoint)).result()
    if endpoint.temperature is not None and "temperature" not in rules.generation:
        raise Fatal(f"{endpoint} takes no temperature with these settings. Leave the temperature unset.")
    return rules


def _plain_rules(endpoint: Endpoint) -> Rules:
    """The fields that every Chat Completions server knows."""
    settings = {
        "model": endpoint.model,
        "temperature": endpoint.temperature or 0,
        "max_tokens": 0,
        "logprobs": True,
        "top_logprobs": 5 if "dashscope" in endpoint.base_url else TOP_TOKENS,
    }
    if endpoint.reasoning == "lowest":
        return Rules(settings, reasons=False, room=SPARE_ROOM)
    settings["reasoning_effort"] = endpoint.reasoning
    return Rules(settings, reasons=True, room=REASONING_ROOM[endpoint.reasoning])


class _Sampled(BaseException):
    """Carries the sample out through the SDK, which catches every `Exception`."""


async def _sampled_rules(endpoint: Endpoint) -> Rules:
    import httpx2
    from pydantic_ai import CachePoint, ModelRequest, SystemPromptPart, UserPromptPart
    from pydantic_ai.direct import model_request

    def intercept(request: httpx2.Request) -> httpx2.Response:
        raise _Sampled(request)

    message = ModelRequest([SystemPromptPart("system"), UserPromptPart(["shared", CachePoint(), "own"])])
    try:
        with warnings.catch_warnings(action="ignore"):  # It warns of each setting that it drops.
            model = _model(endpoint, httpx2.AsyncClient(transport=httpx2.MockTransport(intercept)))
            await model_request(model, [message], model_settings=_settings(endpoint, model.profile))
    except _Sampled as sampled:
        sample = sampled.args[0]
    except Exception as error:
        raise Fatal(f"{endpoint} cannot be used as it is set: {error}") from error

    body = json.loads(sample.content)
    messages = body.get("messages", [{"role": "system", "content": [{}]}])
    reasons = endpoint.reasoning != "lowest" or bool(model.profile.get("thinking_always_enabled"))
    # Gemini's "minimal" level is its lowest, and may still think.
    reasons = reasons or bool(model.profile.get("google_supports_thinking_level"))
    content = ("messages", "system", "contents", "systemInstruction", "stream")
    return Rules(
        settings={name: value for name, value in body.items() if name not in content},
        reasons=reasons,
        room=REASONING_ROOM[endpoint.reasoning] if reasons else SPARE_ROOM,
        cache_mark={name: value for name, value in messages[-1]["content"][0].items() if "cache" in name},
        system_role=messages[0]["role"],
        headers={name: value for name, value in sample.headers.items() if name == "anthropic-version"},
    )


def _settings(endpoint: Endpoint, profile: Any) -> Any:
    settings: dict[str, Any] = {
        "thinking": endpoint.reasoning != "lowest" and endpoint.reasoning,
        "temperature": endpoint.temperature or 0,
        "max_tokens": REASONING_ROOM[endpoint.reasoning],
        "timeout": 1,  # Without one, Anthropic's SDK insists on streaming a long reply.
        "openai_logprobs": True,
        "openai_top_logprobs": TOP_TOKENS,
        "google_logprobs": True,
        "google_top_logprobs": TOP_TOKENS,
    }
    if endpoint.provider == "openai" and profile.get("openai_supports_prompt_cache_breakpoints"):
        # Otherwise each call also pays to cache its own ending, which no other call shares.
        settings["openai_prompt_cache_options"] = {"mode": "explicit"}
    return settings


def _model(endpoint: Endpoint, client: Any) -> Any:
    options = {"api_key": "unused", "http_client": client}
    if endpoint.provider == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(endpoint.model, provider=AnthropicProvider(**options))
    if endpoint.provider == "gemini":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return GoogleModel(endpoint.model, provider=GoogleProvider(**options))
    if endpoint.provider == "openrouter":
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        return OpenRouterModel(endpoint.model, provider=OpenRouterProvider(**options))
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    return OpenAIChatModel(endpoint.model, provider=OpenAIProvider(**options))
