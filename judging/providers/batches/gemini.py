"""Gemini's Batch API: an uploaded file of requests, and a batch whose display name is our label."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from judging.providers.batches.base import Batches, Line
from judging.providers.errors import ProviderError
from judging.providers.wire.gemini import path

UPLOADS = "/upload/v1beta/files"


class GeminiBatches(Batches):
    most_requests = 100_000
    most_bytes = 256_000_000  # Gemini takes 2 GB, but a pack is held in memory.

    def _opening(self, quoted_id: str) -> str:
        return f'{{"key":{quoted_id},"request":'

    def _cancel_path(self, batch_id: str) -> str:
        return f"/v1beta/{batch_id}:cancel"

    async def _submit(self, label: str, chunks: list[bytes]) -> str:
        start = {
            "x-goog-upload-protocol": "resumable",
            "x-goog-upload-command": "start",
            "x-goog-upload-header-content-length": str(sum(map(len, chunks))),
            "x-goog-upload-header-content-type": "application/jsonl",
        }
        started = await self._session.send(
            "POST", UPLOADS, json={"file": {"displayName": label}}, headers=start
        )
        # Only the query of the URL that it gives: the key goes to the endpoint's own address.
        upload = urlsplit(started.headers["x-goog-upload-url"]).query
        finish = {"x-goog-upload-command": "upload, finalize", "x-goog-upload-offset": "0"}
        file = (await self._upload(f"{UPLOADS}?{upload}", chunks, finish))["file"]
        batch = {"displayName": label, "inputConfig": {"fileName": file["name"]}}
        create = path(self._provider.endpoint.model, "batchGenerateContent")
        return (await self._session.json("POST", create, json={"batch": batch}))["name"]

    async def _find(self, label: str, custom_ids: set[str], since: float) -> str | None:
        query: dict[str, Any] = {"pageSize": 100}
        while True:  # The list promises no order.
            page = await self._session.json("GET", "/v1beta/batches", params=query)
            for batch in page.get("operations", []):
                if batch["metadata"].get("displayName") == label:
                    return batch["name"]
            if not page.get("nextPageToken"):
                return None
            query["pageToken"] = page["nextPageToken"]

    async def _ended(self, batch_id: str) -> bool:
        batch = await self._session.json("GET", f"/v1beta/{batch_id}")
        return batch["metadata"]["state"].endswith(("SUCCEEDED", "FAILED", "CANCELLED", "EXPIRED"))

    async def _lines(self, batch_id: str) -> tuple[list[Line], Any]:
        batch = await self._session.json("GET", f"/v1beta/{batch_id}")
        results = batch["metadata"].get("output", {}).get("responsesFile")
        rows = await self._download(f"/download/v1beta/{results}:download?alt=media") if results else []
        if requests := batch["metadata"].get("inputConfig", {}).get("fileName"):
            with suppress(ProviderError):  # It counts against the project's 20 GB until it expires.
                await self._session.send("DELETE", f"/v1beta/{requests}")
        return [Line(row["key"], row.get("response"), row.get("error")) for row in rows], batch.get("error")
