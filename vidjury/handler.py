"""Runs Django on a pool of threads, and leaves all waiting on the network to the event loop.

Django's own ASGI handler starts a thread, and so a database connection, for every request. Here the
threads and connections last, and a stalled upload or download holds neither.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from tempfile import SpooledTemporaryFile
from typing import IO

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.db import close_old_connections
from django.urls import set_script_prefix
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.types import Receive, Scope, Send

from accounts.api.authentication import bearer_secret
from accounts.tokens import user_of_token
from catalog.sending import SentFile
from vidjury.failures import explain

THREADS = 24
SPOOL_BYTES = 2**21


class Handler(BaseHandler):
    def __init__(self) -> None:
        self.load_middleware()
        self.pool = ThreadPoolExecutor(THREADS, thread_name_prefix="web")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            raise ValueError(f"Only HTTP is served, not {scope['type']}.")
        try:
            response = await self.receive_and_answer(Request(scope, receive))
        except ClientDisconnect:
            return
        except OSError as error:
            if not (failure := explain(error)):
                raise
            response = JSONResponse({"detail": failure.message}, failure.status)
        await response(scope, receive, send)

    async def receive_and_answer(self, request: Request) -> Response:
        loop = asyncio.get_running_loop()
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        # Bodies are spooled before any view runs, so a stranger must not be able to send a large one.
        is_upload = request.headers.get("content-type", "").startswith("multipart/form-data")
        if is_upload and await loop.run_in_executor(self.pool, is_from_researcher, request):
            limit = settings.MAX_UPLOAD_BYTES
        too_large = {"detail": f"The request is larger than the limit of {limit:,} bytes."}
        if int(request.headers.get("content-length", 0)) > limit:
            return JSONResponse(too_large, 413)
        with SpooledTemporaryFile(SPOOL_BYTES, dir=settings.FILE_UPLOAD_TEMP_DIR) as body:
            async for chunk in request.stream():
                body.write(chunk)
                if body.tell() > limit:
                    return JSONResponse(too_large, 413)
            body.seek(0)
            return await loop.run_in_executor(self.pool, self.answer, as_public(request.scope), body)

    def answer(self, scope: Scope, body: IO[bytes]) -> Response:
        set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")
        signals.request_started.send(sender=type(self), scope=scope)
        answer = self.get_response(ASGIRequest(scope, body))
        try:
            headers = dict(answer.items())
            if isinstance(answer, SentFile):
                response: Response = FileResponse(answer.path, headers=headers)
            else:
                response = Response(b"".join(answer), answer.status_code, headers)
            for cookie in answer.cookies.values():
                response.headers.append("set-cookie", cookie.OutputString())
            return response
        finally:
            answer.close()


def is_from_researcher(request: Request) -> bool:
    close_old_connections()
    if secret := bearer_secret(request):
        return user_of_token(secret) is not None
    return SESSION_KEY in SessionStore(request.cookies.get(settings.SESSION_COOKIE_NAME))


def as_public(scope: Scope) -> Scope:
    """The request as the browser made it, whether or not a proxy ended TLS or cut off the sub-path."""
    if not settings.PUBLIC_URL:
        return scope
    prefix = settings.FORCE_SCRIPT_NAME or ""
    path = scope["path"] if f"{scope['path']}/".startswith(f"{prefix}/") else prefix + scope["path"]
    return {**scope, "path": path, "scheme": settings.PUBLIC_URL.partition(":")[0]}
