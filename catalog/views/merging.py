from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from accounts.access import project_named, project_view
from accounts.models import Project, Role
from catalog.merging import merge_project, merge_task


@project_view()
@require_POST
def task(request: HttpRequest, project: Project, task_id: int) -> HttpResponse:
    merged = get_object_or_404(project.tasks, pk=task_id)
    into = merge_task(merged, request.POST.get("into", ""))
    messages.success(request, f"The clips of {merged.name} are now here, and that task is hidden.")
    return redirect("catalog:task", project.pk, into.pk)


@project_view(Role.OWNER)
@require_POST
def whole_project(request: HttpRequest, project: Project) -> HttpResponse:
    into = project_named(request.user, request.POST.get("into", ""))
    merge_project(project, into)
    messages.success(
        request, f"The tasks and clips of {project.name} are now here, and that project is hidden."
    )
    return redirect("catalog:clips", into.pk)
