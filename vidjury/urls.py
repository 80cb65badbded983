from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import URLPattern, URLResolver, include, path
from django.views.defaults import page_not_found
from drf_spectacular.views import SpectacularJSONAPIView

from vidjury.health import health
from vidjury.overview import overview

api: list[URLPattern | URLResolver] = [
    path("openapi.json", SpectacularJSONAPIView.as_view(), name="openapi"),
    path("", include("accounts.api.urls")),
    path("", include("annotation.api.urls")),
    path("", include("catalog.api.urls")),
    path("", include("curation.api.urls")),
    path("", include("judging.api.urls")),
    path("", include("reports.api.urls")),
]
urlpatterns = [
    path("api/v1/", include(api)),
    path("healthz", health, name="health"),
    path("projects/<int:project_id>/", overview, name="overview"),
    path("", include("annotation.room.urls")),
    path("", include("accounts.urls")),
    path("", include("annotation.urls")),
    path("", include("catalog.urls")),
    path("", include("curation.urls")),
    path("", include("judging.urls")),
    path("", include("reports.urls")),
    path("", include("vidjury.uploads.urls")),
]


def handler404(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": "There is no such resource."}, status=404)
    return page_not_found(request, exception)
