from pathlib import Path

from django.http import FileResponse
from django.utils.http import http_date

from catalog.storage import local_path


class SentFile(FileResponse):
    """A file that Django authorises and the ASGI handler then sends, with Range requests answered."""

    def __init__(self, path: Path, download_as: str = "") -> None:
        super().__init__(path.open("rb"), as_attachment=bool(download_as), filename=download_as)
        self.path = path


def send_stored(name: str) -> SentFile:
    """A stored file, with no header that tells which clip it is or when it was imported."""
    response = SentFile(local_path(name))
    del response["Content-Disposition"]
    response["Cache-Control"] = "private, max-age=86400"
    response["Last-Modified"] = http_date(0)
    response["ETag"] = f'"{response["Content-Length"]}"'
    return response
