"""What every provider offers."""

from typing import Any, Protocol

from judging.providers.messages import Reply, Request


class Provider(Protocol):
    async def complete(self, request: Request) -> Reply:
        """Make exactly one attempt. Raises a `ProviderError`."""

    def preview(self, request: Request) -> dict[str, Any]:
        """The request as it is sent, with digests in place of media, and no key."""
