"""Tokens and dollars before a call. Nothing here reads media, needs a key or reaches a service."""

from math import ceil

from judging.providers.endpoint import Endpoint
from judging.providers.messages import CachePoint, Image, Part, Request, Text, Usage, Video
from judging.providers.prices import tariff_for
from judging.providers.rules import Rules, rules_for
from judging.providers.tokens import VIDEO_TOKENS_PER_SECOND, image_tokens

FRAMING_TOKENS = 8  # Roles and separators.
BYTES_PER_TOKEN = 4
USUAL_REASONING = {"lowest": 256, "low": 512, "medium": 2_048, "high": 6_144}  # Assumed, not measured.
UNKNOWN_IMAGE_CEILING = 4_096  # Some open models spend this much on a picture of any size.


class Estimator:
    """Make one for each endpoint, and keep it. `price_source` is None when the price is unknown."""

    def __init__(self, endpoint: Endpoint, *, batch: bool = False) -> None:
        self._model = endpoint.model
        self._rules = rules_for(endpoint) if endpoint.is_remote else Rules({}, reasons=False, room=0)
        self._reasoning = USUAL_REASONING[endpoint.reasoning] if self._rules.reasons else 0
        self._tariff = tariff_for(endpoint, batch)
        self._shortest_cached = 4_096 if "gemini" in endpoint.model else 1_024
        self.price_source = self._tariff.source if self._tariff else None

    def tokens(self, part: Part) -> int:
        if isinstance(part, Image):
            return image_tokens(self._model, part.width, part.height)[0]
        if isinstance(part, Text):
            return -(-len(part.text.encode(errors="replace")) // BYTES_PER_TOKEN)
        return ceil(part.seconds) * VIDEO_TOKENS_PER_SECOND if isinstance(part, Video) else 0

    def usage(self, request: Request, points_sent: int = 0) -> Usage:
        """The likely usage, if earlier calls sent everything up to the first `points_sent` cache points."""
        total = FRAMING_TOKENS + self.tokens(Text(request.system))
        prefixes = [0]
        for part in request.parts:
            if isinstance(part, CachePoint):
                prefixes.append(total if total >= self._shortest_cached else 0)
            else:
                total += self.tokens(part)
        cached = prefixes[min(points_sent, len(prefixes) - 1)]
        written = prefixes[-1] - cached if self._rules.cache_mark else 0
        return Usage(total, ceil(request.answer_tokens / 2) + self._reasoning, cached, written)

    def cost(self, usage: Usage) -> float | None:
        """Dollars for ONE call. Add up costs, not usages: long prompts can have a higher rate."""
        return self._tariff.cost(usage) if self._tariff else None

    def ceiling(self, request: Request) -> float | None:
        """The most that this call should cost: no cache hit, a full output cap and generous counts."""
        if not self._tariff:
            return None
        tokens = 8 * FRAMING_TOKENS + sum(map(self._most_tokens, (Text(request.system), *request.parts)))
        output = self._rules.output_cap(request)
        return max(self._tariff.cost(Usage(tokens, output, cache_write=written)) for written in (0, tokens))

    def _most_tokens(self, part: Part) -> int:
        if isinstance(part, Text):
            return BYTES_PER_TOKEN * self.tokens(part)  # No token is shorter than a byte.
        if isinstance(part, Image) and not image_tokens(self._model, part.width, part.height)[1]:
            return max(2 * self.tokens(part), UNKNOWN_IMAGE_CEILING)
        return ceil(1.25 * self.tokens(part)) + FRAMING_TOKENS
