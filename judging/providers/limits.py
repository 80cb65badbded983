"""What one request may hold."""

from dataclasses import dataclass, replace

from judging.providers.endpoint import Endpoint
from judging.providers.errors import Fatal, Rejected
from judging.providers.messages import Image, Request

MB = 1_000_000
FEW_IMAGES = 20


@dataclass(frozen=True)
class Limits:
    """Sizes are those on the wire, where base64 adds a third."""

    images: int = 1_500
    request_bytes: int = 50 * MB
    media_bytes: int = 50 * MB
    side: int = 65_500  # JPEG's own limit.
    side_among_many: int = 65_500
    video: bool = False
    batches: bool = False

    def longest_side(self, images: int) -> int:
        """The most pixels on either side of a picture, in a request with this many."""
        return self.side if images <= FEW_IMAGES else self.side_among_many


LIMITS = {
    "openai": Limits(media_bytes=20 * MB, batches=True),
    "anthropic": Limits(100, 32 * MB, 5 * MB, side=8_000, side_among_many=2_000, batches=True),
    "gemini": Limits(3_600, 20 * MB, 20 * MB, video=True, batches=True),
    "openrouter": Limits(video=True),
    "local": Limits(),
    "baseline": Limits(),
}


def limits_for(endpoint: Endpoint) -> Limits:
    limits = LIMITS[endpoint.provider]
    # Servers such as vLLM take video in Chat Completions; OpenAI does not.
    return replace(limits, video=True) if endpoint.provider == "openai" and endpoint.base_url else limits


def check_request(endpoint: Endpoint, request: Request) -> None:
    """Refuse what is known to be past a limit without reading any bytes."""
    limits = limits_for(endpoint)
    images = [part for part in request.parts if isinstance(part, Image)]
    if not limits.video and len(request.media) > len(images):
        raise Fatal(f"{endpoint} does not take native video. Judge from frames instead.")
    if len(images) > limits.images:
        raise Rejected(f"{endpoint} takes {limits.images:,} images, not {len(images):,}. Use fewer frames.")
    side = limits.longest_side(len(images))
    if large := next((image for image in images if max(image.width, image.height) > side), None):
        raise Rejected(
            f"With {len(images)} images, {endpoint} takes at most {side:,} pixels a side, "
            f"not {large.width}×{large.height}. Use smaller frames."
        )


def check_bytes(endpoint: Endpoint, chunks: list[bytes]) -> None:
    limits = limits_for(endpoint)
    for what, size, limit in (
        ("a request", sum(map(len, chunks)), limits.request_bytes),
        ("one image or video", max(map(len, chunks)), limits.media_bytes),
    ):
        if size > limit:
            raise Rejected(
                f"{endpoint} takes {limit // MB} MB for {what}, and this is {size / MB:.1f} MB. "
                "Use fewer or smaller frames."
            )
