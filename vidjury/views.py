from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from accounts.access import project_view
from accounts.models import Project


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    Project.objects.exists()  # Fails if the database does.
    return JsonResponse({"status": "ok"})


@project_view()
def overview(request: HttpRequest, project: Project) -> HttpResponse:
    return render(request, "overview.html", {"project": project})
