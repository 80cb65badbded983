from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from vidjury.failures import explain

View = Callable[[HttpRequest], HttpResponse]

PAGE_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# Charts carry their styles inline, and may run nothing.
CHART_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_chart = response.get("Content-Type", "").startswith("image/svg")
        response["Content-Security-Policy"] = CHART_POLICY if is_chart else PAGE_POLICY
        return response

    return middleware


def refuse_nul(get_response: View) -> View:
    """PostgreSQL cannot look such text up. Forms and serializers refuse it in bodies."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return JsonResponse({"detail": "An address cannot hold a NUL character."}, status=400)
        return get_response(request)

    return middleware


class ErrorPages(MiddlewareMixin):
    """Shows the cause of a failure that the user can act on, in place of a server error."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if failure := explain(error):
            return render(request, "error.html", {"message": failure.message}, status=failure.status)
        return None
