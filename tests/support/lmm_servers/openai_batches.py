"""OpenAI's Files and Batch APIs."""

from email.parser import BytesParser

from starlette.responses import Response

from tests.support.lmm_servers import batches
from tests.support.lmm_servers.calls import require


async def upload(service, wire, request):
    head = f"content-type: {request.headers['content-type']}\r\n\r\n".encode()
    form = BytesParser().parsebytes(head + await request.body()).get_payload()
    fields = {part.get_param("name", header="content-disposition"): part for part in form}
    content = fields["file"].get_payload(decode=True)
    require(fields["purpose"].get_payload() == "batch", "The purpose must be 'batch'.")
    require(fields["file"].get_filename().endswith(".jsonl") and len(content) <= 200_000_000, "Invalid file.")
    return {"id": batches.store_file(service, "file-", content), "object": "file", "purpose": "batch"}


async def content(service, wire, request):
    return Response(service.files[request.path_params["id"]])


async def create(service, wire, request):
    body = await request.json()
    lines = batches.read_lines(service.files[body["input_file_id"]])
    require(body["completion_window"] == "24h" and len(lines) <= 50_000, "Invalid batch.")
    require(all((line["method"], line["url"]) == ("POST", body["endpoint"]) for line in lines), "Mixed URLs.")
    requests = [(line["custom_id"], line["body"]) for line in lines]
    return _document(service, batches.create(service, wire, "batch_", requests, body))


async def retrieve(service, wire, request):
    return _document(service, batches.look(service, request.path_params["id"]))


async def cancel(service, wire, request):
    return _document(service, batches.cancel(service, request.path_params["id"]))


async def listing(service, wire, request):
    page, more = batches.page(service, wire, request.query_params.get("after"))
    return {"object": "list", "data": [_document(service, batch) for batch in page], "has_more": more}


def _document(service, batch):
    status = "in_progress" if batch.state == "running" else batch.state
    document = {"id": batch.id, "object": "batch", "status": status, "created_at": int(batch.created)}
    for name, succeeded in (("output_file_id", True), ("error_file_id", False)):
        rows = [
            {"custom_id": custom_id, "response": {"status_code": code, "body": body}, "error": None}
            for custom_id, (code, body) in batch.results.items()
            if (code == 200) == succeeded
        ]
        document[name] = f"file-{batch.id}-{name}" if rows else None
        if rows:
            service.files[document[name]] = batches.write_lines(rows)
    return document | batch.details


ROUTES = {
    "POST /v1/files": upload,
    "GET /v1/files/{id}/content": content,
    "POST /v1/batches": create,
    "GET /v1/batches": listing,
    "GET /v1/batches/{id}": retrieve,
    "POST /v1/batches/{id}/cancel": cancel,
}
