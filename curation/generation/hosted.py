"""Services that accept a job, finish it later, and charge for each one that they accept."""

import asyncio
import re
from abc import abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpx2

from catalog.limits import MAX_CLIP_BYTES
from curation.generation.generator import Commission, Generator
from judging.ledger.work import Ticket
from judging.providers import Fatal, ProviderError, RateLimited, Rejected, Retryable
from judging.providers.failures import FLAGGED
from judging.providers.keys import without_key

UNCONFIRMED = "The service may have accepted this job and charged for it, so it was not sent again."
JOB_ID = re.compile(r"\w[\w.-]{0,199}", re.ASCII)
FIRST_POLL, SLOWEST_POLL = 0.25, 15  # Seconds.
POLL_ERRORS = 4  # In a row, before the ledger hears of it.
LONGEST_WAIT = 6 * 3_600
NOT_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


class Finished(NamedTuple):
    address: str
    with_key: bool  # Only for an address that we built ourselves.
    cost: float | None = None


def client_options(address: str) -> dict[str, Any]:
    """A proxy cannot reach this machine's own servers."""
    local = urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")
    return {"timeout": httpx2.Timeout(120, connect=20), "trust_env": not local}


@dataclass(frozen=True)
class Line:
    """HTTP to one service. The key is added request by request, so no download can inherit it."""

    name: str
    client: httpx2.AsyncClient
    key: str
    headers: dict[str, str]

    def quote(self, text: object) -> str:
        return " ".join(without_key(str(text), self.key).replace("\0", "").split())[:300]

    async def ask(self, method: str, address: str, body: object = None) -> httpx2.Response:
        """Raises what means the same at any stage of a job: a bad key, no credit, or too many requests."""
        response = await self.client.request(method, address, json=body, headers=self.headers)
        status = response.status_code
        if status in (401, 402) or (status == 403 and not FLAGGED.search(response.text)):
            raise Fatal(f"{self.name} refused the key, or its account has no credit ({self.said(response)}).")
        if status in (429, 503):
            wait = response.headers.get("retry-after", "")
            retry_after = float(wait) if wait.isdecimal() else None
            raise RateLimited(f"{self.name} is busy ({self.said(response)}).", retry_after=retry_after)
        return response

    def said(self, response: httpx2.Response) -> str:
        """OpenRouter's message is in `error`, and fal's in `detail`."""
        words = response.text
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            error = response.json().get("error") or response.json()["detail"]
            if isinstance(error, list):
                words = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error)
            else:
                words = error["message"] if isinstance(error, dict) else error
        return f'{response.status_code}, "{self.quote(words)}"'

    async def read(self, address: str) -> dict[str, Any]:
        return self.document(await self.ask("GET", address))

    def document(self, response: httpx2.Response) -> dict[str, Any]:
        if response.status_code == 404:
            raise Rejected(f"{UNCONFIRMED} It no longer knows {response.url.path}.")
        if not response.is_success:
            raise Retryable(f"{self.name} did not report on the job ({self.said(response)}).")
        return dict(response.json())


@dataclass(frozen=True, kw_only=True)
class Hosted(Generator):
    address: str

    @abstractmethod
    def credentials(self) -> tuple[str, str]:
        """The scheme of the Authorization header, and the key."""

    @abstractmethod
    def submission(self, commission: Commission) -> tuple[str, dict[str, Any]]:
        """The address and the body."""

    @abstractmethod
    def job_id(self, receipt: dict[str, Any]) -> str: ...

    @abstractmethod
    async def poll(self, line: Line, commission: Commission, job: str) -> Finished | None:
        """Raises `Rejected` only for a job that has failed for good."""

    @asynccontextmanager
    async def _line(self) -> AsyncIterator[Line]:
        scheme, key = self.credentials()
        async with httpx2.AsyncClient(**client_options(self.address)) as client:
            yield Line(self.name, client, key, {"authorization": f"{scheme} {key}"} if key else {})

    async def make(self, commission: Commission, ticket: Ticket, target: Path) -> float | None:
        async with self._line() as line:
            if not (job := ticket.handle):
                await ticket.keep(job := await self._submit(line, commission))
            try:
                async with asyncio.timeout(LONGEST_WAIT):
                    finished = await self._wait(line, commission, job)
                    await self._download(line, finished, target)
            except ProviderError:
                raise
            except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError, ValueError, LookupError) as error:
                cause = line.quote(f"{type(error).__name__}: {error}")
                raise Retryable(f"Job {job} could not be fetched, and is kept ({cause}).") from None
        return finished.cost

    async def _submit(self, line: Line, commission: Commission) -> str:
        """Neither service takes an idempotency key, so only a plain refusal makes it safe to send again."""
        address, body = await asyncio.to_thread(self.submission, commission)
        try:
            response = await line.ask("POST", address, body)
        except NOT_SENT as error:
            raise Retryable(f"Could not connect to {self.address}: {line.quote(error)}") from None
        except ProviderError:
            raise
        except Exception as error:  # The ledger would try again after any other error.
            raise Rejected(
                f"{UNCONFIRMED} Its reply was lost ({type(error).__name__}).", billed=True
            ) from None
        if response.is_client_error and response.status_code not in (408, 499):
            raise Rejected(f"{self.name} refused the job ({line.said(response)}).")
        try:
            job = self.job_id(response.json()) if response.is_success else ""
        except (ValueError, LookupError, TypeError):
            job = ""
        if not JOB_ID.fullmatch(job):
            raise Rejected(f"{UNCONFIRMED} It named no job ({line.said(response)}).", billed=True)
        return job

    async def _wait(self, line: Line, commission: Commission, job: str) -> Finished:
        pause, errors = FIRST_POLL, 0
        while True:
            try:
                if finished := await self.poll(line, commission, job):
                    return finished
                errors = 0
            except (Retryable, httpx2.HTTPError):
                if (errors := errors + 1) == POLL_ERRORS:
                    raise
            await asyncio.sleep(pause)
            pause = min(SLOWEST_POLL, 2 * pause)

    async def _download(self, line: Line, finished: Finished, target: Path) -> None:
        if urlsplit(finished.address).scheme not in ("https", urlsplit(self.address).scheme):
            raise ValueError("the clip's address is not HTTPS")
        # On a redirect to another origin, the client drops the Authorization header.
        headers, size = line.headers if finished.with_key else {}, 0
        async with line.client.stream(
            "GET", finished.address, headers=headers, follow_redirects=True
        ) as reply:
            if reply.status_code in (404, 410):
                raise Rejected(f"{UNCONFIRMED} The finished clip is no longer there.")
            if not reply.is_success:
                raise ValueError(f"the download was answered with {reply.status_code}")
            with target.open("wb") as file:
                async for chunk in reply.aiter_bytes():
                    if (size := size + file.write(chunk)) > MAX_CLIP_BYTES:
                        return  # The import refuses it, and says why.
