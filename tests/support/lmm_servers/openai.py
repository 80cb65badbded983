"""Chat Completions."""

import math
import re
import time

from tests.support.lmm_servers.calls import Call, decode_media, require

MOST_BYTES = 50_000_000
SHORTEST_CACHED = 1024
FIELDS = {
    *("model", "messages", "stream", "temperature", "max_tokens", "max_completion_tokens", "logprobs"),
    *("top_logprobs", "reasoning_effort", "reasoning", "prompt_cache_options", "top_p", "seed", "n"),
}
ERRORS = {
    "rate_limit": (429, "requests", "rate_limit_exceeded", "Rate limit reached."),
    "overloaded": (503, "server_error", "server_is_overloaded", "The engine is overloaded."),
    "server_error": (500, "server_error", None, "The server had an error."),
    "quota": (429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota."),
    "bad_key": (401, "invalid_request_error", "invalid_api_key", "Incorrect API key provided: {key}."),
    "not_found": (404, "invalid_request_error", "model_not_found", "The model does not exist."),
    "invalid": (400, "invalid_request_error", None, "Invalid request."),
    "too_large": (413, "invalid_request_error", None, "Request too large."),
}


def key(headers):
    return headers.get("authorization", "").removeprefix("Bearer ")


def error(kind, message=None):
    status, error_type, code, usual = ERRORS[kind]
    return status, {"error": {"message": message or usual, "type": error_type, "param": None, "code": code}}


def parse(body):
    require(body.keys() <= FIELDS, f"Unknown parameter: {sorted(body.keys() - FIELDS)}.")
    reasons = body.get("reasoning_effort", "none") != "none"
    if re.match(r"gpt-[5-9]|o\d", body["model"]):
        require("max_tokens" not in body, "Use 'max_completion_tokens' with this model.")
        require(not (reasons and body.keys() & {"temperature", "logprobs"}), "Unsupported while reasoning.")
    require(body.get("logprobs") or "top_logprobs" not in body, "'top_logprobs' needs 'logprobs'.")
    require(body.get("top_logprobs", 0) <= 20, "'top_logprobs' is at most 20.")
    *system, user = body["messages"]
    content = (
        [{"type": "text", "text": user["content"]}] if isinstance(user["content"], str) else user["content"]
    )
    call = Call(
        provider="openai",
        model=body["model"],
        system="".join(message["content"] for message in system),
        parts=[_part(block) for block in content],
        marks=[
            n
            for n, block in enumerate(content, 1)
            if block.keys() & {"prompt_cache_breakpoint", "cache_control"}
        ],
        settings={name: value for name, value in body.items() if name != "messages"},
        output_cap=body.get("max_completion_tokens", body.get("max_tokens")),
        probabilities=bool(body.get("logprobs")),
    )
    require(len(call.images) <= 1500, "Too many images.")
    return call


def _part(block):
    if block["type"] == "text":
        return block["text"]
    require(block["type"] in ("image_url", "video_url"), "Invalid content type.")
    head, _, encoded = block[block["type"]]["url"].partition(";base64,")
    return decode_media(encoded, head.removeprefix("data:"))


def media_tokens(media):
    return 85 + 170 * math.ceil(media.size[0] / 512) * math.ceil(media.size[1] / 512)


def caches_only_marks(call):
    return call.settings.get("prompt_cache_options", {}).get("mode") == "explicit"


def reasons(call):
    return call.settings.get("reasoning_effort", "none") != "none"


def reply(call, answer):
    top = [
        {"token": token, "logprob": math.log(p), "bytes": None} for token, p in answer.top_tokens().items()
    ]
    logprobs = {"content": [{**max(top, key=lambda token: token["logprob"]), "top_logprobs": top}]}
    message = {"content": None, "refusal": answer.text} if answer.refusal else {"content": answer.text}
    return {
        "id": "chatcmpl-stand-in",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": call.model,
        "choices": [
            {
                "index": 0,
                "message": {"role": "assistant", **message},
                "logprobs": logprobs if call.probabilities and not answer.refusal else None,
                "finish_reason": "length" if answer.cut_off else "stop",
            }
        ],
        "usage": {
            "prompt_tokens": call.input_tokens,
            "completion_tokens": call.output_tokens,
            "total_tokens": call.input_tokens + call.output_tokens,
            "prompt_tokens_details": {
                "cached_tokens": call.cached_tokens,
                "cache_write_tokens": call.written_tokens,
            },
        },
    }
