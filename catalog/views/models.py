from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.access import owns, project_view
from accounts.forms import errors_on
from accounts.models import Project, Role
from catalog import editing
from catalog.forms import ModelForm
from catalog.grid import coverage


@project_view()
@require_safe
def models(request: HttpRequest, project: Project) -> HttpResponse:
    covered = coverage(project)
    found = sorted(
        project.video_models.select_related("merged_into"), key=lambda model: model.name.casefold()
    )
    rows = [(model, len(covered.filled.get(model.pk, ())), len(covered.missing(model.pk))) for model in found]
    return render(request, "catalog/models.html", {"project": project, "tab": "models", "rows": rows})


@project_view()
def model(request: HttpRequest, project: Project, model_id: int) -> HttpResponse:
    found = get_object_or_404(project.video_models, pk=model_id)
    form = ModelForm(found, request.POST or None)
    if form.is_valid():
        with errors_on(form):
            editing.edit_model(found, form.cleaned_data)
            return redirect("catalog:models", project.pk)
        found.refresh_from_db()
    context = {"project": project, "tab": "models", "model": found, "form": form}
    return render(request, "catalog/model.html", {**context, "is_owner": owns(request.user, project)})


@project_view(Role.OWNER)
@require_POST
def delete(request: HttpRequest, project: Project, model_id: int) -> HttpResponse:
    editing.delete(get_object_or_404(project.video_models, pk=model_id), request.POST.get("confirm", ""))
    messages.success(request, "The model is deleted. A backup is in the data folder, under backups.")
    return redirect("catalog:models", project.pk)
