"""Anthropic's Message Batches. They carry no label, so a lost one is known by its custom ids."""

from datetime import datetime
from typing import Any

from judging.providers.batches.base import Batches, Line
from judging.providers.errors import Retryable

BATCHES = "/v1/messages/batches"


class AnthropicBatches(Batches):
    most_requests = 100_000
    most_bytes = 256_000_000
    separator = b","

    def _opening(self, quoted_id: str) -> str:
        return f'{{"custom_id":{quoted_id},"params":'

    def _cancel_path(self, batch_id: str) -> str:
        return f"{BATCHES}/{batch_id}/cancel"

    async def _submit(self, label: str, chunks: list[bytes]) -> str:
        return (await self._upload(BATCHES, [b'{"requests":[', *chunks, b"]}"]))["id"]

    async def _find(self, label: str, custom_ids: set[str], since: float) -> str | None:
        undecided = False
        for batch in await self._created_since(since):
            if sum(batch["request_counts"].values()) != len(custom_ids):
                continue
            if batch["processing_status"] != "ended":
                undecided = True
            elif custom_ids == {line.custom_id for line in (await self._lines(batch["id"]))[0]}:
                return batch["id"]
        if undecided:
            raise Retryable("A running batch may be the lost one. Anthropic tells only once it has ended.")
        return None

    async def _created_since(self, since: float) -> list[dict[str, Any]]:
        batches = []
        query: dict[str, Any] = {"limit": 100}
        while True:  # Newest first.
            page = await self._session.json("GET", BATCHES, params=query)
            recent = [b for b in page["data"] if datetime.fromisoformat(b["created_at"]).timestamp() >= since]
            batches += recent
            if not page["has_more"] or len(recent) < len(page["data"]):
                return batches
            query["after_id"] = page["last_id"]

    async def _ended(self, batch_id: str) -> bool:
        return (await self._session.json("GET", f"{BATCHES}/{batch_id}"))["processing_status"] == "ended"

    async def _lines(self, batch_id: str) -> tuple[list[Line], Any]:
        # Not the batch's `results_url`: the key goes to the endpoint's own address and nowhere else.
        return [
            Line(row["custom_id"], row["result"].get("message"), row["result"].get("error", {}).get("error"))
            for row in await self._download(f"{BATCHES}/{batch_id}/results")
        ], None
