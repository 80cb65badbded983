"""One HTTP server for all three APIs, whose paths do not overlap."""

import asyncio
import socket
import threading
from contextlib import contextmanager
from functools import partial

import uvicorn
from pydantic_core import from_json
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from tests.support.lmm_servers import (
    anthropic,
    anthropic_batches,
    gemini,
    gemini_batches,
    openai,
    openai_batches,
)
from tests.support.lmm_servers.calls import Invalid, require
from tests.support.lmm_servers.service import ERRORS, StandIn


async def complete(service, wire, request):
    content = await request.body()
    service.counts["received"] += 1
    if len(content) > wire.MOST_BYTES:
        return refuse(service, wire, "too_large")
    call = wire.parse(from_json(content) | request.path_params)
    service.in_flight += 1
    service.counts["most_in_flight"] = max(service.counts["most_in_flight"], service.in_flight)
    try:
        return await _respond(service, wire, request, call)
    finally:
        service.in_flight -= 1


async def _respond(service, wire, request, call):
    fault = service.next_fault(call)
    service.counts[fault or "clean"] += 1
    if fault in ERRORS:
        return refuse(service, wire, fault)
    if fault == "error_in_200":
        return JSONResponse({"error": {"code": 502, "message": "Provider returned error"}})
    prefixes = service.read_cache(wire, call)
    await asyncio.sleep(service.latency)
    reply = service.answer(wire, call, fault, prefixes)
    if fault == "timeout":
        await request.receive()  # Returns when the client gives up.
    return HTMLResponse("<h1>Gateway</h1>") if fault == "not_json" else JSONResponse(reply)


def refuse(service, wire, kind, message=None):
    status, body = wire.error(kind, message)
    if kind != "rate_limit":
        return JSONResponse(body, status)
    if wire is gemini:
        body["error"]["details"].append(
            {"@type": f"{gemini.RPC}.RetryInfo", "retryDelay": f"{service.retry_after}s"}
        )
        return JSONResponse(body, status)
    return JSONResponse(body, status, {"retry-after": f"{service.retry_after:g}"})


async def guarded(service, wire, handler, request):
    key = wire.key(request.headers)
    service.keys_seen.add(key)
    try:
        if service.key is not None and key != service.key:
            await request.body()
            return refuse(service, wire, "bad_key", f"Incorrect API key provided: {key}.")
        require(
            wire is not anthropic or "anthropic-version" in request.headers, "anthropic-version: required"
        )
        response = await handler(service, wire, request)
        return JSONResponse(response) if isinstance(response, dict) else response
    except Invalid as error:
        return refuse(service, wire, "invalid", str(error))
    except ClientDisconnect:
        return Response()


def build_app(service):
    routes = {
        openai: {"POST /v1/chat/completions": complete, **openai_batches.ROUTES},
        anthropic: {"POST /v1/messages": complete, **anthropic_batches.ROUTES},
        gemini: {"POST /v1beta/models/{model}:generateContent": complete, **gemini_batches.ROUTES},
    }
    return Starlette(
        routes=[
            Route("/counts", lambda request: JSONResponse(dict(service.counts))),
            *(
                Route(line.split()[1], partial(guarded, service, wire, handler), methods=line.split()[:1])
                for wire in routes
                for line, handler in routes[wire].items()
            ),
        ]
    )


def listen(service):
    """The socket accepts connections at once, so nobody has to wait for the server to start."""
    listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    service.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    config = uvicorn.Config(
        build_app(service),
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        timeout_keep_alive=600,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config), listener


@contextmanager
def stand_in(**settings):
    """Serve from a thread of this process. `settings` are the fields of `StandIn`."""
    service = StandIn(**settings)
    server, listener = listen(service)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield service
    finally:
        server.should_exit = True
        thread.join()
        listener.close()
