import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx2
import pytest
from django.urls import reverse

from tests.support.catalog import fill_project
from vidjury.handler import THREADS

THREE_MB = bytes(3 * 2**20)


@pytest.fixture
def stranger(live):
    with httpx2.Client(base_url=live, trust_env=False, timeout=60) as client:
        yield client


def test_a_range_of_a_clip_is_answered(stranger, project, owner_client):
    url = reverse("catalog:video", args=[project.pk, fill_project(project, 2, 1).clips[0].pk])
    stranger.cookies["vidjury_session"] = owner_client.cookies["vidjury_session"].value
    whole, part = stranger.get(url), stranger.get(url, headers={"Range": "bytes=10-19"})
    assert (part.status_code, part.content) == (206, whole.content[10:20])


def test_only_a_researcher_may_send_a_large_upload(stranger, owner_client):
    """The address takes no upload, so 403 means that the body was let through."""
    head = "POST /healthz HTTP/1.1\r\nHost: localhost\r\nContent-Type: multipart/form-data; boundary=x\r\n"
    with socket.create_connection(("127.0.0.1", stranger.base_url.port)) as connection:
        connection.sendall(f"{head}Content-Length: {len(THREE_MB)}\r\n\r\n".encode())
        assert b" 413 " in connection.recv(100)
    stranger.cookies["vidjury_session"] = owner_client.cookies["vidjury_session"].value
    assert stranger.post("/healthz", files={"file": THREE_MB}).status_code == 403


def test_stalled_uploads_hold_no_thread(stranger, live):
    with ExitStack() as stalled:
        for _ in range(2 * THREADS):
            connection = stalled.enter_context(socket.create_connection(("127.0.0.1", urlsplit(live).port)))
            connection.sendall(b"POST /login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nab")
        assert stranger.get("/healthz").json() == {"status": "ok"}
