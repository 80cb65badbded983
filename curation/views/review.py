from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import project_view
from accounts.models import Project


@project_view()
def review(request: HttpRequest, project: Project) -> HttpResponse:
    return render(request, "curation/review.html", {"project": project})
