"""Gemini's Files and Batch APIs."""

from starlette.responses import JSONResponse, Response

from tests.support.lmm_servers import batches
from tests.support.lmm_servers.calls import require

STATES = {"running": "RUNNING", "completed": "SUCCEEDED", "cancelled": "CANCELLED"}
RPC_CODES = {400: 3, 404: 5, 429: 8, 500: 13, 503: 14}


async def upload(service, wire, request):
    command, content = request.headers["x-goog-upload-command"], await request.body()
    if command == "start":
        name = batches.store_file(service, "files/upload", b"")
        return Response(headers={"x-goog-upload-url": f"{service.url}/upload/v1beta/files?upload_id={name}"})
    name = request.query_params["upload_id"]
    require(int(request.headers["x-goog-upload-offset"]) == len(service.files[name]), "Wrong offset.")
    service.files[name] += content
    status = "final" if "finalize" in command else "active"
    return JSONResponse({"file": {"name": name, "state": "ACTIVE"}}, headers={"x-goog-upload-status": status})


async def delete(service, wire, request):
    service.files[f"files/{request.path_params['id']}"] = b""
    return {}


async def download(service, wire, request):
    batch = batches.look(service, f"batches/{request.path_params['id']}")
    rows = [
        {"key": key, "response": body}
        if status == 200
        else {"key": key, "error": {**body["error"], "code": RPC_CODES[status]}}
        for key, (status, body) in batch.results.items()
    ]
    return Response(batches.write_lines(rows))


async def create(service, wire, request):
    details = (await request.json())["batch"]
    lines = batches.read_lines(service.files[details["inputConfig"]["fileName"]])
    requests = [(line["key"], line["request"] | request.path_params) for line in lines]
    return _document(batches.create(service, wire, "batches/", requests, details))


async def retrieve(service, wire, request):
    return _document(batches.look(service, f"batches/{request.path_params['id']}"))


async def cancel(service, wire, request):
    batches.cancel(service, f"batches/{request.path_params['id']}")
    return {}


async def listing(service, wire, request):
    page, more = batches.page(service, wire, request.query_params.get("pageToken"))
    document = {"operations": [_document(batch) for batch in page]} if page else {}
    return document | ({"nextPageToken": page[-1].id} if more else {})


def _document(batch):
    metadata = {
        **batch.details,
        "createTime": batch.created_text,
        "state": f"BATCH_STATE_{STATES[batch.state]}",
    }
    if batch.results:
        metadata["output"] = {"responsesFile": batch.id.replace("batches/", "files/batch-")}
    return {"name": batch.id, "metadata": metadata, **({} if batch.state == "running" else {"done": True})}


ROUTES = {
    "POST /upload/v1beta/files": upload,
    "DELETE /v1beta/files/{id}": delete,
    "GET /download/v1beta/files/batch-{id}:download": download,
    "GET /v1beta/files/batch-{id}:download": download,
    "POST /v1beta/models/{model}:batchGenerateContent": create,
    "GET /v1beta/batches": listing,
    "GET /v1beta/batches/{id}": retrieve,
    "POST /v1beta/batches/{id}:cancel": cancel,
}
