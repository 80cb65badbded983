"""The Gemini API's generateContent. Its prompt cache is implicit, so cache points leave no mark."""

from typing import Any
from urllib.parse import quote

from judging.providers.encoding import SLOT
from judging.providers.messages import Media, Request, Stop, Text, Usage
from judging.providers.rules import Rules
from judging.providers.wire.common import Reading, blocks, count, first_word, generation_settings

STOPS = {
    "MAX_TOKENS": Stop.LENGTH,
    **dict.fromkeys(("SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "SPII"), Stop.REFUSAL),
    **dict.fromkeys(("PROHIBITED_CONTENT", "IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT"), Stop.REFUSAL),
}


def path(model: str, method: str = "generateContent") -> str:
    return f"/v1beta/models/{quote(model.removeprefix('models/'), safe='')}:{method}"


def body(request: Request, rules: Rules) -> dict[str, Any]:
    system = {"systemInstruction": {"parts": [{"text": request.system}]}} if request.system else {}
    return {
        **rules.settings,
        **system,
        "generationConfig": generation_settings(request, rules),
        "contents": [{"role": "user", "parts": blocks(request, rules, _block)}],
    }


def _block(part: Text | Media) -> dict[str, Any]:
    if isinstance(part, Text):
        return {"text": part.text}
    return {"inlineData": {"mimeType": part.media_type, "data": SLOT}}


def read(document: dict[str, Any]) -> Reading:
    usage = _usage(document["usageMetadata"]) if "usageMetadata" in document else None
    if document.get("promptFeedback", {}).get("blockReason"):
        return Reading("", Stop.REFUSAL, usage)
    candidate = document["candidates"][0]
    parts = candidate.get("content", {}).get("parts", [])
    logprobs = candidate.get("logprobsResult", {})
    steps = (
        (_token(chosen)[0], [_token(other) for other in top["candidates"]])
        for chosen, top in zip(
            logprobs.get("chosenCandidates", []), logprobs.get("topCandidates", []), strict=False
        )
    )
    return Reading(
        text="".join(part.get("text", "") for part in parts if not part.get("thought")),
        stop=STOPS.get(candidate.get("finishReason"), Stop.END),
        usage=usage,
        probabilities=first_word(steps),
    )


def _token(candidate: dict[str, Any]) -> tuple[str, float]:
    # Protocol buffers leave out a zero, which here means certainty.
    return candidate.get("token", ""), candidate.get("logProbability", 0.0)


def _usage(usage: dict[str, Any]) -> Usage:
    prompt = count(usage, "promptTokenCount")
    output = count(usage, "candidatesTokenCount") + count(usage, "thoughtsTokenCount")
    return Usage(prompt, output, min(count(usage, "cachedContentTokenCount"), prompt))
