"""generateContent."""

import math

from tests.support.lmm_servers.calls import Call, decode_media, require

MOST_BYTES = 20_000_000
SHORTEST_CACHED = 4096
FIELDS = {"contents", "systemInstruction", "generationConfig"}
RPC = "type.googleapis.com/google.rpc"
DAILY = {"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}
ERRORS = {
    "rate_limit": (429, "RESOURCE_EXHAUSTED", "You exceeded your current quota.", []),
    "overloaded": (503, "UNAVAILABLE", "The model is overloaded.", []),
    "server_error": (500, "INTERNAL", "An internal error has occurred.", []),
    "quota": (
        *(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
        [{"@type": f"{RPC}.QuotaFailure", "violations": [DAILY]}],
    ),
    "bad_key": (
        *(400, "INVALID_ARGUMENT", "API key not valid."),
        [{"@type": f"{RPC}.ErrorInfo", "reason": "API_KEY_INVALID"}],
    ),
    "not_found": (404, "NOT_FOUND", "Not found.", []),
    "invalid": (400, "INVALID_ARGUMENT", "Invalid request.", []),
    "too_large": (400, "INVALID_ARGUMENT", "Request payload size exceeds the limit.", []),
}


def key(headers):
    return headers.get("x-goog-api-key", "")


def error(kind, message=None):
    status, name, usual, details = ERRORS[kind]
    return status, {
        "error": {"code": status, "message": message or usual, "status": name, "details": [*details]}
    }


def parse(body):
    require(body.keys() - {"model"} <= FIELDS, f"Unknown name {sorted(body.keys() - FIELDS)}.")
    [user] = body["contents"]
    settings = body.get("generationConfig", {})
    call = Call(
        provider="gemini",
        model=body["model"],
        system="".join(part["text"] for part in body.get("systemInstruction", {}).get("parts", [])),
        parts=[_part(part) for part in user["parts"]],
        marks=[],
        settings=settings,
        output_cap=settings.get("maxOutputTokens"),
        probabilities=bool(settings.get("responseLogprobs")),
    )
    require(len(call.images) <= 3600, "Too many images.")
    require(call.model.startswith("gemini-2") or not call.probabilities, "Logprobs is not enabled.")
    return call


def _part(part):
    require(len(part) == 1, "A part holds one kind of data.")
    if "text" in part:
        return part["text"]
    data = part["inlineData"]
    # The API takes both spellings of a field, and both base64 alphabets.
    encoded = data["data"].replace("-", "+").replace("_", "/")
    return decode_media(encoded, data.get("mimeType") or data["mime_type"])


def media_tokens(media):
    return 1100


def caches_only_marks(call):
    return False


def reasons(call):
    return any(call.settings.get("thinkingConfig", {}).values())


def reply(call, answer):
    visible = min(call.output_tokens, math.ceil(len(answer.text) / 4))
    usage = {
        "promptTokenCount": call.input_tokens,
        "cachedContentTokenCount": call.cached_tokens,
        "candidatesTokenCount": visible,
        "thoughtsTokenCount": call.output_tokens - visible,
        "totalTokenCount": call.input_tokens + call.output_tokens,
    }
    document = {"usageMetadata": {name: n for name, n in usage.items() if n}, "modelVersion": call.model}
    if answer.refusal:
        return document | {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
    candidate = {
        "content": {"role": "model", **({"parts": [{"text": answer.text}]} if answer.text else {})},
        "finishReason": "MAX_TOKENS" if answer.cut_off else "STOP",
    }
    if call.probabilities:
        top = [{"token": token, "logProbability": math.log(p)} for token, p in answer.top_tokens().items()]
        chosen = max(top, key=lambda token: token["logProbability"])
        candidate["logprobsResult"] = {"topCandidates": [{"candidates": top}], "chosenCandidates": [chosen]}
    return document | {"candidates": [candidate]}
