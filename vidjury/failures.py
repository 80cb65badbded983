"""Which failures have a message for the user, on a page, in the API and from a command."""

import errno
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from accounts.errors import UserError
from ranking.errors import RankingError

if TYPE_CHECKING:
    from rest_framework.response import Response

DISK_FULL = "The disk is full, so this was not saved. Everything saved before is safe. Free some space."
POSTGRES_DISK_FULL = "53100"


@dataclass(frozen=True)
class Failure:
    status: int
    message: str


def _is_disk_full(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(error, "sqlstate", None) == POSTGRES_DISK_FULL
        or _is_disk_full(error.__cause__)
    )


def explain(error: BaseException) -> Failure | None:
    if _is_disk_full(error):
        return Failure(507, DISK_FULL)
    if isinstance(error, UserError | RankingError):
        return Failure(getattr(error, "status", 400), str(error))
    return None


def api_failure(error: Exception, context: dict[str, Any]) -> "Response | None":
    from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
    from rest_framework.response import Response
    from rest_framework.views import exception_handler

    if isinstance(error, TooManyFieldsSent | TooManyFilesSent):
        error = UserError("The request has too many files or fields. Send at most 100 files at a time.")
    if failure := explain(error):
        return Response({"detail": failure.message}, status=failure.status)
    response = exception_handler(error, context)
    if response is not None and isinstance(response.data, list):
        response.data = {"detail": " ".join(map(str, response.data))}
    return response
