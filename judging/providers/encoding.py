"""Turns a request body into bytes without passing its media through the JSON encoder."""

import asyncio
import json
import secrets
from base64 import b64encode
from collections import OrderedDict
from typing import Any

from judging.providers.messages import Media

# Stands in a body where a picture's or clip's base64 goes. Random, so that no prompt can contain it.
SLOT = secrets.token_hex(16)
KEPT_BYTES = 64_000_000


class Encoder:
    """Keeps the base64 of recent media, since a clip's frames are in every call about its task."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, bytes] = OrderedDict()
        self._size = 0
        self._loading = asyncio.Lock()  # Calls that start together then read their shared frames once.

    async def chunks(self, body: dict[str, Any], media: list[Media]) -> list[bytes]:
        """The body's JSON in pieces, with each `SLOT` filled by the next of `media`."""
        encoded = self._recall(media)
        if any(item.digest not in encoded for item in media):
            async with self._loading:
                encoded |= self._recall(media)
                missing = {item.digest: item for item in media if item.digest not in encoded}
                loaded = await asyncio.to_thread(_encode, missing) if missing else {}
                self._keep(loaded)
                encoded |= loaded
        first, *rest = json.dumps(body, separators=(",", ":")).encode().split(SLOT.encode())
        chunks = [first]
        for item, following in zip(media, rest, strict=True):
            chunks += (encoded[item.digest], following)
        return chunks

    def _recall(self, media: list[Media]) -> dict[str, bytes]:
        found = {item.digest: self._kept[item.digest] for item in media if item.digest in self._kept}
        for digest in found:
            self._kept.move_to_end(digest)
        return found

    def _keep(self, loaded: dict[str, bytes]) -> None:
        self._kept.update(loaded)
        self._size += sum(map(len, loaded.values()))
        while self._size > KEPT_BYTES:
            self._size -= len(self._kept.popitem(last=False)[1])


def _encode(media: dict[str, Media]) -> dict[str, bytes]:
    return {digest: b64encode(item.load()) for digest, item in media.items()}


def with_digests(body: dict[str, Any], media: list[Media]) -> dict[str, Any]:
    text = json.dumps(body)
    for item in media:
        text = text.replace(SLOT, json.dumps(f"<{item.digest}>")[1:-1], 1)
    return json.loads(text)
