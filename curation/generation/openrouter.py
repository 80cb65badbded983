"""OpenRouter's video API, whose list of models says what each can do and what it costs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import httpx2
from django.core.cache import cache

from accounts.errors import UserError
from curation.generation.configurations import Choices, lines, ratio, seconds
from curation.generation.generator import Commission, data_url
from curation.generation.hosted import Finished, Hosted, Line, client_options
from judging.ledger.keys import key_of
from judging.providers import Endpoint, Rejected
from judging.providers.keys import key_for

LIST_SECONDS = 300
TOKENS_PER_PIXEL_SECOND = 24 / 1_024  # How Seedance counts.


@dataclass(frozen=True, kw_only=True)
class OpenRouter(Hosted):
    endpoint: Endpoint
    listing: dict[str, Any]

    @property
    def service(self) -> str:
        return f"video {self.endpoint} {self.address}"

    def credentials(self) -> tuple[str, str]:
        return "Bearer", key_for(self.endpoint)

    def identity(self, commission: Commission) -> object:
        return self.service

    def cost(self, commission: Commission) -> float | None:
        if self.price_per_second is not None:
            return super().cost(commission)
        configuration, prices = commission.configuration, self.listing.get("pricing_skus") or {}
        mode = "image_to_video" if commission.first_frame else "text_to_video"
        tokens = math.prod(configuration.size) * TOKENS_PER_PIXEL_SECOND
        units = {"duration_seconds_without_audio": 1, f"{mode}_duration_seconds": 1, "duration_seconds": 1}
        cents = dict.fromkeys(("cents_per_video_output_second", "cents_per_second_output"), 0.01)
        by_token = dict.fromkeys(("video_tokens_without_audio", "video_tokens"), tokens)
        for name, factor in (units | cents | by_token).items():
            if price := prices.get(f"{name}_{configuration.resolution.lower()}") or prices.get(name):
                return float(price) * factor * seconds(configuration.duration)
        return None

    def submission(self, commission: Commission) -> tuple[str, dict[str, Any]]:
        body: dict[str, Any] = {"model": self.endpoint.model, "prompt": commission.prompt}
        for name in ("aspect_ratio", "resolution", "duration"):
            if getattr(self.choices, f"{name}s"):
                body[name] = getattr(commission.configuration, name)
        frames = [
            {"type": "image_url", "image_url": {"url": data_url(frame)}, "frame_type": end}
            for end in ("first_frame", "last_frame")
            if (frame := getattr(commission, end))
        ]
        body |= {"generate_audio": False} | ({"frame_images": frames} if frames else {})
        return f"{self.address}/videos", body

    def job_id(self, receipt: dict[str, Any]) -> str:
        return str(receipt["id"])

    async def poll(self, line: Line, commission: Commission, job: str) -> Finished | None:
        report = await line.read(f"{self.address}/videos/{job}")
        if (status := report["status"]) in ("failed", "cancelled", "expired"):
            raise Rejected(
                f"The job ended as {status}: {line.quote(report.get('error') or 'no reason given')}"
            )
        if status != "completed":
            return None
        cost = (report.get("usage") or {}).get("cost")
        return Finished(f"{self.address}/videos/{job}/content?index=0", True, cost and float(cost))


def _models(endpoint: Endpoint) -> dict[str, dict[str, Any]]:
    address, key = f"{endpoint.address}/videos/models", key_for(endpoint)
    if not (models := cache.get(name := f"video-models:{key_of(address.encode())}")):
        headers = {"authorization": f"Bearer {key}"} if key else {}
        try:
            response = httpx2.get(address, headers=headers, **client_options(address)).raise_for_status()
            models = {each["id"]: each for each in response.json()["data"]}
        except (httpx2.HTTPError, ValueError, LookupError, TypeError) as error:
            cause = str(error).partition("\n")[0]
            raise UserError(f"OpenRouter's list of video models cannot be read: {cause}") from None
        cache.set(name, models, LIST_SECONDS)
    return dict(models)


def _understood(values: list[Any] | None, measure: Callable[[object], float]) -> list[Any]:
    """Leaves out the likes of -1 seconds, which lets the provider choose."""
    understood = []
    for value in values or []:
        try:
            measure(value)
        except UserError:
            continue
        understood.append(value)
    return understood


def listed(name: str, model: str, **settings: Any) -> OpenRouter:
    endpoint = Endpoint.parse(f"openrouter:{model}")
    models = _models(endpoint)
    if not (listing := models.get(endpoint.model)):
        raise UserError(f"OpenRouter has no video model {model!r}. It has {', '.join(sorted(models))}.")
    ends, needs = listing.get("supported_frame_images") or [], listing.get("required_input_modalities") or []
    able = {"t2v": "image" not in needs, "kft": "first_frame" in ends}
    able["flt"] = able["kft"] and "last_frame" in ends
    types = [kind for kind, can in able.items() if can and not {"video", "audio"} & set(needs)]
    choices = Choices(
        _understood(listing.get("supported_aspect_ratios"), ratio),
        _understood(listing.get("supported_resolutions"), lines),
        _understood(listing.get("supported_durations"), seconds),
    )
    settings |= {"address": endpoint.address, "endpoint": endpoint, "listing": listing}
    return OpenRouter(name=name, types=types, choices=choices, **settings)
