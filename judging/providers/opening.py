"""Opens a provider. What each kind needs is imported only when it is used."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from judging.providers.endpoint import Endpoint
from judging.providers.errors import Fatal
from judging.providers.interface import Provider
from judging.providers.limits import limits_for

if TYPE_CHECKING:
    from judging.providers.batches.base import Batches
    from judging.providers.remote import RemoteProvider

TIMEOUT = 300.0


@asynccontextmanager
async def connect(endpoint: Endpoint, *, timeout: float = TIMEOUT) -> AsyncIterator[Provider]:
    """One provider serves any number of calls at once. Raises `Fatal` if a needed key is not set."""
    if endpoint.is_baseline:
        from judging.baseline.provider import Baseline

        yield Baseline()
    elif endpoint.is_remote:
        async with _remote(endpoint, timeout, batch=False) as provider:
            yield provider
    else:
        from judging.providers.local.provider import open_local

        yield await open_local(endpoint)


@asynccontextmanager
async def connect_batches(endpoint: Endpoint) -> AsyncIterator["Batches"]:
    if not limits_for(endpoint).batches:
        raise Fatal(f"{endpoint} has no batch API.")
    from judging.providers.batches.anthropic import AnthropicBatches
    from judging.providers.batches.gemini import GeminiBatches
    from judging.providers.batches.openai import OpenAIBatches

    kinds: dict[str, type[Batches]] = {
        "openai": OpenAIBatches,
        "anthropic": AnthropicBatches,
        "gemini": GeminiBatches,
    }
    async with _remote(endpoint, TIMEOUT, batch=True) as provider:
        yield kinds[endpoint.provider](provider)


@asynccontextmanager
async def _remote(endpoint: Endpoint, timeout: float, *, batch: bool) -> AsyncIterator["RemoteProvider"]:
    from judging.providers.remote import RemoteProvider

    provider = await asyncio.to_thread(RemoteProvider, endpoint, timeout, batch=batch)
    try:
        yield provider
    finally:
        await provider.session.close()
