from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import exp
from typing import Any

from judging.providers.messages import CachePoint, Media, Request, Stop, Text, Usage
from judging.providers.rules import Rules

MOST_CACHE_MARKS = 4


@dataclass(frozen=True)
class Reading:
    """What a reply's body says. Some servers leave out the usage, and only OpenRouter gives a cost."""

    text: str
    stop: Stop
    usage: Usage | None
    probabilities: dict[str, float] | None = None
    cost: float | None = None


def blocks(request: Request, rules: Rules, block: Callable[[Text | Media], dict[str, Any]]) -> list[Any]:
    """The request's parts in a wire format, with the model's cache mark on those that end a prefix."""
    written: list[dict[str, Any]] = []
    ends = set()
    for part in request.parts:
        if isinstance(part, CachePoint):
            ends.add(len(written) - 1)
        elif not isinstance(part, Text) or part.text.strip():  # Anthropic rejects blank text.
            written.append(block(part))
    for end in sorted(ends - {-1})[-MOST_CACHE_MARKS:]:
        written[end] |= rules.cache_mark
    return written


def generation_settings(request: Request, rules: Rules) -> dict[str, Any]:
    settings = {
        name: value
        for name, value in rules.generation.items()
        if request.probabilities or "logprobs" not in name.lower()
    }
    for name in settings.keys() & {"max_tokens", "max_completion_tokens", "maxOutputTokens"}:
        settings[name] = rules.output_cap(request)
    return settings


def first_word(steps: Iterable[tuple[str, list[tuple[str, float]]]]) -> dict[str, float] | None:
    """The probabilities at the answer's first token, passing over space and markup before it.

    Each step is the token that was chosen and the likeliest ones, with their log-probabilities.
    """
    probabilities: dict[str, float] = {}
    for token, logprob in next((top for chosen, top in steps if any(map(str.isalnum, chosen))), []):
        probabilities[token] = probabilities.get(token, 0.0) + exp(logprob)
    return probabilities or None


def without_thoughts(text: str) -> str:
    """Open models put their reasoning before the answer. If it was cut off, there is no answer."""
    answer = text.rpartition("</think>")[2].strip()
    return "" if answer.startswith("<think>") else answer


def count(usage: dict[str, Any], name: str) -> int:
    return max(0, int(usage.get(name) or 0))
