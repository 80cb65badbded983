from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.access import project_view
from accounts.models import Project
from catalog.clips import exclude_by_hand, keep_by_hand, samples_of
from catalog.grid import cells, columns, coverage, find_tasks
from catalog.models import BestSample, Clip
from catalog.selection import excluded_ids

TASKS_PER_PAGE = 20


def find_clip(project: Project, clip_id: int) -> Clip:
    clips = Clip.objects.select_related("task__brief", "model", "video")
    return get_object_or_404(clips, task__project=project, pk=clip_id)


@project_view()
@require_safe
def grid(request: HttpRequest, project: Project) -> HttpResponse:
    covered, models = coverage(project), columns(project)
    gaps, found = covered.gaps, find_tasks(project, request.GET.get("q", "")).filter(hidden=False)
    ids = [pk for pk in found.values_list("pk", flat=True) if pk in gaps or not request.GET.get("gaps")]
    page = Paginator(ids, TASKS_PER_PAGE).get_page(request.GET.get("page"))
    tasks = list(found.filter(pk__in=page.object_list))
    context = {
        "project": project,
        "tab": "clips",
        "page": page,
        "coverage": covered,
        "missing": gaps.total(),
        "columns": [(model, len(covered.missing(model.pk))) for model in models],
        "rows": list(zip(tasks, cells(project, tasks, models), strict=True)),
    }
    return render(request, "catalog/grid.html", context)


@project_view()
@require_safe
def clip(request: HttpRequest, project: Project, clip_id: int) -> HttpResponse:
    found, excluded = find_clip(project, clip_id), excluded_ids(project)
    samples = samples_of(found)
    context = {
        "project": project,
        "tab": "clips",
        "clip": found,
        "excluded": excluded,
        "decisions": found.exclusions.order_by("-pk"),
        "samples": samples,
        "best": BestSample.objects.filter(clip__in=samples).order_by("pk").last(),
    }
    return render(request, "catalog/clip.html", context)


@project_view()
@require_POST
def exclude(request: HttpRequest, project: Project, clip_id: int) -> HttpResponse:
    reason = request.POST.get("reason", "")
    exclude_by_hand(
        find_clip(project, clip_id), "include" not in request.POST, reason, request.user.get_username()
    )
    return redirect("catalog:clip", project.pk, clip_id)


@project_view()
@require_POST
def keep(request: HttpRequest, project: Project, clip_id: int) -> HttpResponse:
    keep_by_hand(find_clip(project, clip_id), request.user.get_username())
    return redirect("catalog:clip", project.pk, clip_id)
