"""A model behind an HTTP API."""

import json
from typing import Any

from judging.providers.encoding import Encoder, with_digests
from judging.providers.endpoint import Endpoint
from judging.providers.errors import NoProbabilities
from judging.providers.estimates import Estimator
from judging.providers.failures import failure
from judging.providers.limits import check_bytes, check_request
from judging.providers.messages import Reply, Request, Stop
from judging.providers.rules import rules_for
from judging.providers.session import JSON, Session, in_pieces
from judging.providers.wire import anthropic, chat, gemini
from judging.providers.wire.common import without_thoughts

OTHER_MODES = (
    "It can judge aspects in the modes written and four-way, and use rubric, no-rubric and absolute."
)


class RemoteProvider:
    def __init__(self, endpoint: Endpoint, timeout: float, *, batch: bool = False) -> None:
        self.endpoint = endpoint
        self._wire = {"anthropic": anthropic, "gemini": gemini}.get(endpoint.provider, chat)
        self._rules = rules_for(endpoint)
        self._estimator = Estimator(endpoint, batch=batch)
        self._encoder = Encoder()
        self.session = Session(endpoint, self._rules.headers, timeout)

    async def complete(self, request: Request) -> Reply:
        body = in_pieces(await self.encode(request), JSON)
        path = self._wire.path(self.endpoint.model)
        return self.decode(request, await self.session.text("POST", path, **body))

    def preview(self, request: Request) -> dict[str, Any]:
        return with_digests(self._wire.body(request, self._rules), request.media)

    async def encode(self, request: Request) -> list[bytes]:
        """The body in pieces. Raises, at no cost, if the service would not take it."""
        check_request(self.endpoint, request)
        if request.probabilities and "logprobs" not in self._rules.generation:
            cause = " while it reasons" if self._rules.reasons and self._wire is chat else ""
            raise NoProbabilities(f"{self.endpoint} gives no token probabilities{cause}. {OTHER_MODES}")
        chunks = await self._encoder.chunks(self._wire.body(request, self._rules), request.media)
        check_bytes(self.endpoint, chunks)
        return chunks

    def decode(self, request: Request, raw: str) -> Reply:
        """Read the body of a successful response, which can still hold an error."""
        with self.session.reading(raw):
            document = json.loads(raw)
            if error := document.get("error") or (document.get("choices") or [{}])[0].get("error"):
                raise failure(self.endpoint, 200, json.dumps({"error": error}))
            reading = self._wire.read(document)
            text = without_thoughts(self.session.storable(reading.text))
        usage = reading.usage or self._estimator.usage(request)
        reported = reading.cost if self.endpoint.provider == "openrouter" else None
        cost = self._estimator.cost(usage) if reported is None else reported
        reply = Reply(text, raw, reading.stop, usage, cost, reading.probabilities)
        if request.probabilities and not reply.probabilities and _has_answer(reply):
            raise NoProbabilities(
                f"{self.endpoint} answered without token probabilities. {OTHER_MODES}", raw=raw, reply=reply
            )
        return reply


def _has_answer(reply: Reply) -> bool:
    return reply.stop != Stop.REFUSAL and any(map(str.isalnum, reply.text))
