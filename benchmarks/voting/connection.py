import json
from http.client import HTTPConnection
from typing import Any


class Connection:
    """A light client, which leaves the processor to the server. It keeps its socket and cookie."""

    def __init__(self, port: int) -> None:
        self.http = HTTPConnection("127.0.0.1", port, timeout=60)
        self.headers: dict[str, str] = {}

    def send(self, path: str, body: str | None = None, kind: str = "application/json") -> bytes:
        headers = {"Content-Type": kind, **self.headers} if body else self.headers
        self.http.request("POST" if body else "GET", path, body, headers)
        response = self.http.getresponse()
        content = response.read()
        if response.status >= 400:
            raise OSError(f"{path} answered {response.status}: {content[:200]!r}")
        if cookie := response.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        return content

    def json(self, path: str, body: object = None) -> Any:
        return json.loads(self.send(path, None if body is None else json.dumps(body)))
