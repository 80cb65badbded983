from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.access import owns, project_view
from accounts.forms import errors_on
from accounts.models import Project, Role
from catalog import editing
from catalog.briefs import brief_fields
from catalog.forms import TaskForm
from catalog.grid import cells, columns, find_tasks
from catalog.models import Task

TASKS_PER_PAGE = 50


@project_view()
@require_safe
def tasks(request: HttpRequest, project: Project) -> HttpResponse:
    page = Paginator(find_tasks(project, request.GET.get("q", "")), TASKS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    return render(request, "catalog/tasks.html", {"project": project, "tab": "tasks", "page": page})


def _form(request: HttpRequest, task: Task) -> TaskForm:
    brief = brief_fields(task.brief)
    tags = "\n".join(task.tag_lines)
    initial = {"name": task.name, "type": task.type, "prompt": brief["prompt"], "rubric": brief["rubric"]}
    return TaskForm(request.POST or None, request.FILES or None, initial={**initial, "tags": tags})


@project_view()
def task(request: HttpRequest, project: Project, task_id: int | None = None) -> HttpResponse:
    found = Task(project=project) if task_id is None else get_object_or_404(project.tasks, pk=task_id)
    form = _form(request, found)
    if form.is_valid():
        with errors_on(form):
            fields = {name: value for name, value in form.cleaned_data.items() if value is not None}
            saved = editing.edit_task(found, fields)
            messages.success(request, "The task is saved.")
            return redirect("catalog:task", project.pk, saved.pk)
    context = {"project": project, "tab": "tasks", "task": found, "form": form}
    if found.pk:
        found.refresh_from_db()
        context |= {
            "cells": cells(project, [found], columns(project))[0],
            "briefs": found.briefs.order_by("-pk"),
            "is_owner": owns(request.user, project),
        }
    return render(request, "catalog/task.html", context)


@project_view()
@require_POST
def hide(request: HttpRequest, project: Project, task_id: int) -> HttpResponse:
    editing.set_hidden(get_object_or_404(project.tasks, pk=task_id), "show" not in request.POST)
    return redirect("catalog:task", project.pk, task_id)


@project_view(Role.OWNER)
@require_POST
def delete(request: HttpRequest, project: Project, task_id: int) -> HttpResponse:
    editing.delete(get_object_or_404(project.tasks, pk=task_id), request.POST.get("confirm", ""))
    messages.success(request, "The task is deleted. A backup is in the data folder, under backups.")
    return redirect("catalog:tasks", project.pk)
