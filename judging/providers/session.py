"""HTTP to one endpoint: its key and no other, no redirects, no retries, and typed failures."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import httpx2

from judging.providers.endpoint import Endpoint
from judging.providers.errors import Fatal, ProviderError, Retryable
from judging.providers.failures import LONGEST_RAW, failure
from judging.providers.keys import key_for, without_key

JSON = {"content-type": "application/json"}
KEY_HEADERS = {"anthropic": ("x-api-key", "{}"), "gemini": ("x-goog-api-key", "{}")}
CONNECT_SECONDS = 20
PIECE_BYTES = 400_000


def in_pieces(chunks: list[bytes], headers: Mapping[str, str]) -> dict[str, Any]:
    """Options to send a body that is never whole in memory, so calls in flight share their frames."""

    async def content() -> AsyncIterator[bytes]:
        start = size = 0
        for end, chunk in enumerate(chunks, 1):
            size += len(chunk)
            if size >= PIECE_BYTES or end == len(chunks):
                yield b"".join(chunks[start:end])
                start, size = end, 0

    return {"content": content(), "headers": {**headers, "content-length": str(sum(map(len, chunks)))}}


class Session:
    def __init__(self, endpoint: Endpoint, headers: dict[str, str], timeout: float) -> None:
        self.endpoint = endpoint
        self._timeout = timeout
        self._key = key_for(endpoint)
        name, value = KEY_HEADERS.get(endpoint.provider, ("authorization", "Bearer {}"))
        self._client = httpx2.AsyncClient(
            base_url=endpoint.address,
            headers=headers | ({name: value.format(self._key)} if self._key else {}),
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            # A proxy cannot reach this machine's own servers.
            trust_env=urlsplit(endpoint.address).hostname not in ("localhost", "127.0.0.1", "::1"),
        )

    async def close(self) -> None:
        await self._client.aclose()

    async def send(self, method: str, path: str, *, timeout: float = 0, **options: Any) -> httpx2.Response:
        timeout = timeout or self._timeout
        try:
            async with asyncio.timeout(timeout):
                response = await self._client.request(method, path, **options)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            raise Retryable(f"Could not connect to {self.endpoint.address}: {self._cause(error)}") from None
        except TimeoutError:
            raise Retryable(f"{self.endpoint} gave no reply within {timeout:g} s.", billed=True) from None
        except httpx2.InvalidURL as error:
            raise Fatal(f"{self.endpoint} has no valid address: {error}") from None
        except httpx2.HTTPError as error:
            message = f"The connection to {self.endpoint} broke: {self._cause(error)}"
            raise Retryable(message, billed=True) from None
        if not response.is_success:
            wait = response.headers.get("retry-after", "")
            raise failure(self.endpoint, response.status_code, self.storable(response.text), wait)
        return response

    async def text(self, method: str, path: str, **options: Any) -> str:
        return self.storable((await self.send(method, path, **options)).text)

    async def json(self, method: str, path: str, **options: Any) -> Any:
        raw = await self.text(method, path, **options)
        with self.reading(raw):
            return json.loads(raw)

    @contextmanager
    def reading(self, raw: str = "") -> Iterator[None]:
        """Turns a successful reply of the wrong shape into a failure."""
        try:
            yield
        except ProviderError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
            message = f"{self.endpoint} sent something that is not a reply of its API."
            raise Retryable(message, raw=raw[:LONGEST_RAW], billed=True) from None

    def storable(self, text: str) -> str:
        """Without the key, and without the characters that a database refuses."""
        return without_key(text, self._key).replace("\0", "").encode(errors="replace").decode()

    def _cause(self, error: Exception) -> str:
        return self.storable(str(error)) or type(error).__name__
