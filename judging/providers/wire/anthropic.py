"""Anthropic's Messages API."""

from typing import Any

from judging.providers.encoding import SLOT
from judging.providers.messages import Media, Request, Stop, Text, Usage
from judging.providers.rules import Rules
from judging.providers.wire.common import Reading, blocks, count, generation_settings

STOPS = {"max_tokens": Stop.LENGTH, "model_context_window_exceeded": Stop.LENGTH, "refusal": Stop.REFUSAL}


def path(model: str) -> str:
    return "/v1/messages"


def body(request: Request, rules: Rules) -> dict[str, Any]:
    system = {"system": request.system} if request.system else {}
    user = {"role": "user", "content": blocks(request, rules, _block)}
    return generation_settings(request, rules) | system | {"messages": [user]}


def _block(part: Text | Media) -> dict[str, Any]:
    if isinstance(part, Text):
        return {"type": "text", "text": part.text}
    return {"type": "image", "source": {"type": "base64", "media_type": part.media_type, "data": SLOT}}


def read(document: dict[str, Any]) -> Reading:
    usage = document["usage"]
    cached, written = count(usage, "cache_read_input_tokens"), count(usage, "cache_creation_input_tokens")
    return Reading(
        text="".join(block["text"] for block in document["content"] if block["type"] == "text"),
        stop=STOPS.get(document["stop_reason"], Stop.END),
        # Its `input_tokens` leaves out what was read from or written to the cache.
        usage=Usage(
            count(usage, "input_tokens") + cached + written, count(usage, "output_tokens"), cached, written
        ),
    )
