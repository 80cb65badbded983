"""What the batch APIs have in common.

`pack` some requests, store their ids under a new label, `submit`, and store the batch's id. Where a
crash or a `Retryable` left a label with no id, `find` it before submitting again. Once the batch has
`ended`, fetch its `results`. A custom id or a label is 1 to 64 letters, digits, `-` or `_`.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from judging.providers.errors import ProviderError, Rejected, Retryable
from judging.providers.failures import failure
from judging.providers.messages import Reply, Request
from judging.providers.remote import RemoteProvider
from judging.providers.session import JSON, in_pieces

TRANSFER_SECONDS = 3_600
CLOCK_SLACK = 900  # Seconds by which a service's clock may lag ours.
ENVELOPE_BYTES = 64
Outcome = Reply | ProviderError


@dataclass(frozen=True)
class Pack:
    """Requests ready to submit. Those in `rejected` are past a limit, and are left out."""

    custom_ids: tuple[str, ...]
    rejected: dict[str, Rejected]
    chunks: list[bytes]


@dataclass(frozen=True)
class Line:
    """One request's result: a reply's body, an error's, or neither if it was never run."""

    custom_id: str
    reply: Any = None
    error: Any = None
    status: int = 200


class Batches(ABC):
    most_requests: int
    most_bytes: int
    separator = b"\n"

    def __init__(self, provider: RemoteProvider) -> None:
        self._provider = provider
        self._session = provider.session

    async def pack(self, requests: Iterable[tuple[str, Request]]) -> Pack:
        """Take (custom id, request) from the front, as many as fit one batch."""
        ids: list[str] = []
        rejected = {}
        chunks: list[bytes] = []
        size = ENVELOPE_BYTES
        for custom_id, request in requests:
            try:
                body = await self._provider.encode(request)
            except Rejected as error:
                rejected[custom_id] = error
                continue
            line = [
                self.separator if ids else b"",
                self._opening(json.dumps(custom_id)).encode(),
                *body,
                b"}",
            ]
            size += sum(map(len, line))
            if size > self.most_bytes or len(ids) == self.most_requests:
                break
            ids.append(custom_id)
            chunks += line
        return Pack(tuple(ids), rejected, chunks)

    async def submit(self, label: str, pack: Pack) -> str:
        """Start the batch and return its id. After a `Retryable`, it may have started all the same."""
        with self._session.reading():
            return await self._submit(label, pack.chunks)

    async def find(self, label: str, custom_ids: Iterable[str], since: float) -> str | None:
        """The id of the batch submitted under `label` after the Unix time `since`, or None if none was.

        Raises `Retryable` while the service cannot yet tell.
        """
        with self._session.reading():
            return await self._find(label, set(custom_ids), since - CLOCK_SLACK)

    async def ended(self, batch_id: str) -> bool:
        with self._session.reading():
            return await self._ended(batch_id)

    async def results(self, batch_id: str, requests: Mapping[str, Request]) -> dict[str, Outcome]:
        """An outcome for each of `requests`, by custom id. One that was never run is `Retryable`."""
        if not await self.ended(batch_id):
            raise Retryable(f"Batch {batch_id} has not ended.")
        with self._session.reading():
            lines, batch_error = await self._lines(batch_id)
        by_id = {line.custom_id: line for line in lines}
        return {
            custom_id: self._outcome(request, by_id.get(custom_id) or Line(custom_id, error=batch_error))
            for custom_id, request in requests.items()
        }

    async def cancel(self, batch_id: str) -> None:
        """Requests that have run are still billed: wait until it has ended, and fetch its results."""
        try:
            await self._session.send("POST", self._cancel_path(batch_id))
        except ProviderError:
            if not await self.ended(batch_id):
                raise

    def _outcome(self, request: Request, line: Line) -> Outcome:
        if line.error:
            return failure(self._provider.endpoint, line.status, json.dumps({"error": line.error}))
        if line.reply is None:
            return Retryable("The batch was cancelled or expired before this request ran.")
        try:
            return self._provider.decode(request, json.dumps(line.reply))
        except ProviderError as error:
            return error

    async def _upload(self, path: str, chunks: list[bytes], headers: Mapping[str, str] = JSON) -> Any:
        return await self._session.json("POST", path, timeout=TRANSFER_SECONDS, **in_pieces(chunks, headers))

    async def _download(self, path: str) -> list[Any]:
        text = await self._session.text("GET", path, timeout=TRANSFER_SECONDS)
        return [json.loads(line) for line in text.split("\n") if line.strip()]

    @abstractmethod
    def _opening(self, quoted_id: str) -> str:
        """A request's line, up to its body."""

    @abstractmethod
    def _cancel_path(self, batch_id: str) -> str: ...

    @abstractmethod
    async def _submit(self, label: str, chunks: list[bytes]) -> str: ...

    @abstractmethod
    async def _find(self, label: str, custom_ids: set[str], since: float) -> str | None: ...

    @abstractmethod
    async def _ended(self, batch_id: str) -> bool: ...

    @abstractmethod
    async def _lines(self, batch_id: str) -> tuple[list[Line], Any]:
        """The results, and the error of a batch that failed as a whole."""
