from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.access import project_view
from accounts.forms import errors_on
from accounts.models import Project
from catalog.sending import SentFile
from curation.downloads import send_bundle, send_worklist
from curation.forms import BundleForm, SourceForm
from curation.sources import remove_source
from curation.uploads import upload_bundle, upload_source


@project_view()
def sources(request: HttpRequest, project: Project) -> HttpResponse:
    form = SourceForm(request.POST, request.FILES) if request.method == "POST" else SourceForm()
    if form.is_valid():
        with errors_on(form):
            upload_source(project, **form.cleaned_data)
            return redirect("curation:sources", project.pk)
    rows = project.sources.annotate(segments=Count("candidates")).order_by("pk")
    context = {"project": project, "form": form, "sources": rows}
    return render(request, "curation/sources.html", context, status=400 if form.errors else 200)


@project_view()
@require_POST
def remove(request: HttpRequest, project: Project, source_id: int) -> HttpResponse:
    remove_source(get_object_or_404(project.sources, pk=source_id))
    return redirect("curation:sources", project.pk)


@project_view()
def bundle(request: HttpRequest, project: Project) -> HttpResponse:
    form = BundleForm(request.POST, request.FILES) if request.method == "POST" else BundleForm()
    if form.is_valid():
        with errors_on(form):
            counts = upload_bundle(project, **form.cleaned_data).counts
            messages.success(request, "Imported. Tasks: {tasks:,}. Clips: {clips:,}.".format(**counts))
            return redirect("catalog:clips", project.pk)
    context = {"project": project, "form": form, "has_tasks": project.tasks.filter(hidden=False).exists()}
    return render(request, "curation/bundle.html", context, status=400 if form.errors else 200)


@project_view()
@require_safe
def bundle_file(request: HttpRequest, project: Project) -> SentFile:
    return send_bundle(project, request.GET.get("clips") != "false")


@project_view()
@require_safe
def worklist(request: HttpRequest, project: Project) -> SentFile:
    return send_worklist(project)
