"""uvicorn, with the worker's threads inside it."""

import ipaddress
import socket

import uvicorn
from django.conf import settings

from accounts.errors import UserError
from accounts.links import remember_address
from vidjury.handler import Handler
from vidjury.running import running
from vidjury.worker import start_embedded_worker


def listen(host: str, port: int) -> socket.socket:
    """Takes the port before any link to it is printed."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise UserError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from error
    # Inherited by each connection; without it a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    bound, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(bound)
    if not address.is_loopback:
        settings.ALLOWED_HOSTS.append("*")  # Whoever opens the port to a network picks its names.
    name = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    remember_address(f"http://{name}:{port}")
    return listener


def web_server() -> uvicorn.Server:
    # No access log: invitation links carry their secret in the path.
    config = uvicorn.Config(
        Handler(), lifespan="off", ws="none", access_log=False, log_config=None, timeout_graceful_shutdown=3
    )
    return uvicorn.Server(config)


def serve(listener: socket.socket, *, with_worker: bool = True) -> None:
    with running():
        if with_worker:
            start_embedded_worker()
        web_server().run([listener])
