"""The Messages API."""

import math

from tests.support.lmm_servers.calls import Call, decode_media, require

MOST_BYTES = 32_000_000
SHORTEST_CACHED = 1024
FIELDS = {"model", "max_tokens", "messages", "system", "stream", "thinking", "output_config"}
ERRORS = {
    "rate_limit": (429, "rate_limit_error", "This request would exceed your rate limit."),
    "overloaded": (529, "overloaded_error", "Overloaded"),
    "server_error": (500, "api_error", "Internal server error"),
    "quota": (400, "invalid_request_error", "Your credit balance is too low to access the API."),
    "bad_key": (401, "authentication_error", "invalid x-api-key"),
    "not_found": (404, "not_found_error", "Not found"),
    "invalid": (400, "invalid_request_error", "Invalid request."),
    "too_large": (413, "request_too_large", "Request exceeds the maximum size."),
}


def key(headers):
    return headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")


def error(kind, message=None):
    status, error_type, usual = ERRORS[kind]
    return status, {"type": "error", "error": {"type": error_type, "message": message or usual}}


def parse(body):
    require(body.keys() <= FIELDS, f"{sorted(body.keys() - FIELDS)}: Extra inputs are not permitted")
    require(body.get("thinking", {}).get("budget_tokens", 0) < body["max_tokens"], "max_tokens is too small")
    [user] = body["messages"]
    call = Call(
        provider="anthropic",
        model=body["model"],
        system=body.get("system", ""),
        parts=[_part(block) for block in user["content"]],
        marks=[n for n, block in enumerate(user["content"], 1) if "cache_control" in block],
        settings={name: value for name, value in body.items() if name not in ("messages", "system")},
        output_cap=body["max_tokens"],
        probabilities=False,
    )
    side = 2000 if len(call.images) > 20 else 8000
    require(len(call.marks) <= 4, "A maximum of 4 blocks with cache_control may be provided.")
    require(len(call.images) <= 100, "Too many images.")
    require(all(max(image.size) <= side for image in call.images), f"An image exceeds {side} pixels.")
    return call


def _part(block):
    if block["type"] == "text":
        require(block["text"].strip(), "text content blocks must contain non-whitespace text")
        return block["text"]
    require(block["type"] == "image" and block["source"]["type"] == "base64", "Invalid content type.")
    return decode_media(block["source"]["data"], block["source"]["media_type"])


def media_tokens(media):
    return math.ceil(media.size[0] * media.size[1] / 750)


def caches_only_marks(call):
    return True


def reasons(call):
    return call.settings.get("thinking", {}).get("type", "disabled") != "disabled"


def reply(call, answer):
    thinking = [{"type": "thinking", "thinking": "Not better.", "signature": "s"}] if reasons(call) else []
    text = [{"type": "text", "text": answer.text}] if answer.text and not answer.refusal else []
    return {
        "id": "msg_stand_in",
        "type": "message",
        "role": "assistant",
        "model": call.model,
        "content": thinking + text,
        "stop_reason": "refusal" if answer.refusal else "max_tokens" if answer.cut_off else "end_turn",
        "stop_sequence": None,
        "usage": {
            "input_tokens": call.input_tokens - call.cached_tokens - call.written_tokens,
            "cache_read_input_tokens": call.cached_tokens,
            "cache_creation_input_tokens": call.written_tokens,
            "output_tokens": call.output_tokens,
        },
    }
