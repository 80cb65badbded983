from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.access import project_view, signed_in
from accounts.models import Project
from catalog.clips import exclude_by_hand
from catalog.models import Clip
from curation import funnel
from curation.generation.shots import attach
from curation.steps.check import standing_exclusions
from curation.views.review import PAGE_SIZE, run_notices


@project_view()
@require_safe
def clips(request: HttpRequest, project: Project) -> HttpResponse:
    rows = {
        "excluded": standing_exclusions(project).filter(excluded=True),
        "failed": funnel.failed_generations(project),
        "best": project.findings.filter(step="best").order_by("result", "pk"),
    }
    counts = {name: each.count() for name, each in rows.items()}
    if (shown := request.GET.get("show", "")) not in rows:
        shown = next((name for name, count in counts.items() if count), "excluded")
    context = run_notices(project) | {
        "counts": counts,
        "generated": project.generations.exclude(task=None).exclude(video=None).count(),
        "shown": shown,
        "page": Paginator(rows[shown], PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "curation/clips.html", context)


@project_view()
@require_POST
def overrule(request: HttpRequest, project: Project, clip_id: int) -> HttpResponse:
    clip = get_object_or_404(Clip, task__project=project, pk=clip_id)
    exclude_by_hand(clip, False, "", signed_in(request.user).username)
    messages.info(request, "The clip is back in, and later checks will leave it so.")
    return redirect("curation:clips", project.pk)


@project_view()
@require_POST
def attach_job(request: HttpRequest, project: Project, generation_id: int) -> HttpResponse:
    attach(get_object_or_404(project.generations, pk=generation_id), request.POST.get("job", ""))
    return redirect("curation:clips", project.pk)
