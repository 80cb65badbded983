"""The outside rankings of a project, and the form that matches their names."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import project_view
from accounts.models import Project
from catalog.names import model_names
from reports.options import Options
from reports.references import entries_of, meanings, review, save_aliases, set_task_type
from reports.slicing import TYPES
from reports.views.controls import item_url, menu


@project_view()
def listing(request: HttpRequest, project: Project) -> HttpResponse:
    models = sorted(set(model_names(project, hidden=False).values()))
    reviews = [(reference, review(reference)) for reference in project.references.order_by("name")]
    references = [(reference, entries, sum(bool(e.model) for e in entries)) for reference, entries in reviews]
    context = {"references": references, "models": models, "types": TYPES}
    context |= {"project": project, "menu": menu(project, "references", Options())}
    return render(request, "reports/references.html", context)


@require_POST
@project_view()
def save(request: HttpRequest, project: Project, reference_id: int) -> HttpResponse:
    reference = get_object_or_404(project.references, pk=reference_id)
    chosen = dict(zip(request.POST.getlist("name"), request.POST.getlist("model"), strict=False))
    entries = [entry for entry in entries_of(reference, meanings(project)) if entry.name in chosen]
    changed = [
        entry.name for entry in entries if not entry.settled or chosen[entry.name] != (entry.model or "")
    ]
    save_aliases(project, {name: chosen[name] or None for name in changed})
    set_task_type(reference, request.POST.get("task_type", ""))
    messages.success(request, f"Saved the names of {reference.name}. They hold for every outside ranking.")
    return redirect(item_url(project, "references", Options(reference=reference.name)))


@require_POST
@project_view()
def delete(request: HttpRequest, project: Project, reference_id: int) -> HttpResponse:
    get_object_or_404(project.references, pk=reference_id).delete()
    return redirect("reports:references", project.pk)
