"""OpenAI's Batch API: an uploaded file of requests, and a batch that carries our label."""

import asyncio
from tempfile import TemporaryFile
from typing import Any

from judging.providers.batches.base import TRANSFER_SECONDS, Batches, Line

ENDPOINT = "/v1/chat/completions"
# Batch files otherwise stay in the account for 30 days, and a large run uploads hundreds of gigabytes.
UPLOAD = {"purpose": "batch", "expires_after[anchor]": "created_at", "expires_after[seconds]": "172800"}


class OpenAIBatches(Batches):
    most_requests = 50_000
    most_bytes = 200_000_000

    def _opening(self, quoted_id: str) -> str:
        return f'{{"custom_id":{quoted_id},"method":"POST","url":"{ENDPOINT}","body":'

    def _cancel_path(self, batch_id: str) -> str:
        return f"/batches/{batch_id}/cancel"

    async def _submit(self, label: str, chunks: list[bytes]) -> str:
        with TemporaryFile() as lines:
            await asyncio.to_thread(lines.writelines, chunks)
            lines.flush()
            files = {"file": (f"{label}.jsonl", lines, "application/jsonl")}
            file = await self._session.json(
                "POST", "/files", data=UPLOAD, files=files, timeout=TRANSFER_SECONDS
            )
        batch = {
            "input_file_id": file["id"],
            "endpoint": ENDPOINT,
            "completion_window": "24h",
            "metadata": {"vidjury": label},
        }
        return (await self._session.json("POST", "/batches", json=batch))["id"]

    async def _find(self, label: str, custom_ids: set[str], since: float) -> str | None:
        query: dict[str, Any] = {"limit": 100}
        while True:  # Newest first.
            page = await self._session.json("GET", "/batches", params=query)
            for batch in page["data"]:
                if (batch.get("metadata") or {}).get("vidjury") == label:
                    return batch["id"]
            if not page.get("has_more") or page["data"][-1]["created_at"] < since:
                return None
            query["after"] = page["data"][-1]["id"]

    async def _ended(self, batch_id: str) -> bool:
        batch = await self._session.json("GET", f"/batches/{batch_id}")
        return batch["status"] in ("completed", "failed", "expired", "cancelled")

    async def _lines(self, batch_id: str) -> tuple[list[Line], Any]:
        batch = await self._session.json("GET", f"/batches/{batch_id}")
        lines: list[Line] = []
        for file_id in filter(None, (batch.get("output_file_id"), batch.get("error_file_id"))):
            lines += map(_line, await self._download(f"/files/{file_id}/content"))
        return lines, next(iter((batch.get("errors") or {}).get("data") or []), None)


def _line(result: dict[str, Any]) -> Line:
    if not (response := result.get("response")):
        return Line(result["custom_id"], error=result.get("error"))
    if response["status_code"] == 200:
        return Line(result["custom_id"], response["body"])
    return Line(result["custom_id"], error=response["body"].get("error"), status=response["status_code"])
