"""Absolute links, for people who are not on a page yet."""

from django.conf import settings
from django.http import HttpRequest

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def remember_address(address: str) -> None:
    """Lets commands in other processes link to the running server."""
    (settings.HOME / "address").write_text(address)


def absolute_link(path: str, request: HttpRequest | None = None) -> str:
    """`path` comes from `reverse`."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_ORIGIN}{path}"
    if request:
        return request.build_absolute_uri(path)
    remembered = settings.HOME / "address"
    return (remembered.read_text() if remembered.exists() else DEFAULT_ADDRESS) + path
