"""Anthropic's Message Batches API."""

import re
from collections import Counter

from starlette.responses import Response

from tests.support.lmm_servers import batches
from tests.support.lmm_servers.calls import require


async def create(service, wire, request):
    body = await request.json()
    require(body.keys() == {"requests"} and len(await request.body()) <= 256_000_000, "Invalid batch.")
    requests = [(item["custom_id"], item["params"]) for item in body["requests"]]
    require(
        all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", custom_id) for custom_id, _ in requests), "Bad custom_id."
    )
    return _document(service, batches.create(service, wire, "msgbatch_", requests, {}))


async def retrieve(service, wire, request):
    return _document(service, batches.look(service, request.path_params["id"]))


async def cancel(service, wire, request):
    return _document(service, batches.cancel(service, request.path_params["id"]))


async def listing(service, wire, request):
    page, more = batches.page(service, wire, request.query_params.get("after_id"))
    data = [_document(service, batch) for batch in page]
    return {"data": data, "has_more": more, "last_id": page[-1].id if page else None}


async def results(service, wire, request):
    batch = batches.look(service, request.path_params["id"])
    require(batch.state != "running", "The batch has not ended.")
    rows = [
        {"custom_id": custom_id, "result": _result(batch, custom_id)}
        for custom_id in reversed(batch.requests)
    ]
    return Response(batches.write_lines(rows))


def _result(batch, custom_id):
    if custom_id not in batch.results:
        return {"type": "processing" if batch.state == "running" else "canceled"}
    status, body = batch.results[custom_id]
    return {"type": "succeeded", "message": body} if status == 200 else {"type": "errored", "error": body}


def _document(service, batch):
    counts = Counter(_result(batch, custom_id)["type"] for custom_id in batch.requests)
    running = batch.state == "running"
    return {
        "id": batch.id,
        "type": "message_batch",
        "created_at": batch.created_text,
        "processing_status": "in_progress" if running else "ended",
        "request_counts": {
            kind: counts[kind] for kind in ("processing", "succeeded", "errored", "canceled", "expired")
        },
        "results_url": None if running else f"{service.url}/v1/messages/batches/{batch.id}/results",
    }


ROUTES = {
    "POST /v1/messages/batches": create,
    "GET /v1/messages/batches": listing,
    "GET /v1/messages/batches/{id}": retrieve,
    "GET /v1/messages/batches/{id}/results": results,
    "POST /v1/messages/batches/{id}/cancel": cancel,
}
