"""A project's front page: how far each stage has come, and what to do next."""

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import project_view
from accounts.models import Project
from annotation.studies import studies_of
from catalog.models import Clip
from judging.results import judges_with_results


@project_view()
def overview(request: HttpRequest, project: Project) -> HttpResponse:
    context = {
        "project": project,
        "tasks": project.tasks.filter(hidden=False).count(),
        "models": project.video_models.filter(hidden=False, merged_into=None).count(),
        "clips": Clip.objects.filter(task__project=project, replaced=False).count(),
        "studies": studies_of(project).annotate(people=Count("annotators")),
        "judges": judges_with_results(project),
    }
    return render(request, "overview.html", context)
