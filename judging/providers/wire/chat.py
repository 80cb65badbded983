"""Chat Completions, as OpenAI, OpenRouter, vLLM, llama.cpp and others speak it."""

from typing import Any

from judging.providers.encoding import SLOT
from judging.providers.messages import Image, Media, Request, Stop, Text, Usage
from judging.providers.rules import Rules
from judging.providers.wire.common import Reading, blocks, count, first_word, generation_settings

STOPS = {"length": Stop.LENGTH, "content_filter": Stop.REFUSAL}


def path(model: str) -> str:
    return "/chat/completions"


def body(request: Request, rules: Rules) -> dict[str, Any]:
    system = [{"role": rules.system_role, "content": request.system}] if request.system else []
    user = {"role": "user", "content": blocks(request, rules, _block)}
    return generation_settings(request, rules) | {"messages": [*system, user]}


def _block(part: Text | Media) -> dict[str, Any]:
    if isinstance(part, Text):
        return {"type": "text", "text": part.text}
    kind = "image_url" if isinstance(part, Image) else "video_url"
    return {"type": kind, kind: {"url": f"data:{part.media_type};base64,{SLOT}"}}


def read(document: dict[str, Any]) -> Reading:
    choice = document["choices"][0]
    message = choice["message"]
    text = message.get("content") or message.get("refusal") or ""
    if isinstance(text, list):
        text = "".join(part.get("text", "") for part in text)
    steps = (
        (step["token"], [(top["token"], top["logprob"]) for top in step.get("top_logprobs") or []])
        for step in (choice.get("logprobs") or {}).get("content") or []
    )
    usage = document.get("usage") or {}
    return Reading(
        text=text,
        stop=Stop.REFUSAL if message.get("refusal") else STOPS.get(choice.get("finish_reason"), Stop.END),
        usage=_usage(usage) if usage.get("prompt_tokens") else None,
        probabilities=first_word(steps),
        cost=_reported_cost(usage),
    )


def _usage(usage: dict[str, Any]) -> Usage:
    details = usage.get("prompt_tokens_details") or {}
    prompt = count(usage, "prompt_tokens")
    # Gemini behind this format counts its reasoning only in the total.
    output = max(count(usage, "completion_tokens"), count(usage, "total_tokens") - prompt)
    cached = min(count(details, "cached_tokens"), prompt)
    return Usage(prompt, output, cached, min(count(details, "cache_write_tokens"), prompt - cached))


def _reported_cost(usage: dict[str, Any]) -> float | None:
    if not isinstance(usage.get("cost"), int | float):
        return None
    # With the user's own key at the vendor, OpenRouter's cost is only its fee.
    vendor = (usage.get("cost_details") or {}).get("upstream_inference_cost") if usage.get("is_byok") else 0
    return float(usage["cost"] + (vendor or 0))
