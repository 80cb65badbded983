from itertools import chain
from typing import Any

from django.forms import formset_factory
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.access import project_view
from accounts.errors import UserError
from accounts.forms import errors_on
from accounts.models import Project
from catalog.api.import_serializers import PiecesSerializer
from catalog.files.layouts.terms import Question
from catalog.forms import FixForm, ImportOptionsForm
from catalog.importing.bundles import USEFUL_SUFFIXES, tables_in
from catalog.importing.outcomes import describe
from catalog.importing.staging import StagedFiles, receive
from catalog.importing.uploads import chosen_prompts, discard, plan_upload, set_options
from catalog.models import ClipImport, ImportState
from catalog.tasks import finish_upload, start_import

ROWS_SHOWN = 50
EXAMPLES = 12


def _find(project: Project, import_id: int) -> ClipImport:
    return get_object_or_404(project.clip_imports, pk=import_id)


def _addresses(upload: ClipImport) -> dict[str, str]:
    ids = (upload.project_id, upload.pk)
    return {
        "pieces": reverse("catalog:import-pieces", args=ids),
        "page": reverse("catalog:one-import", args=ids),
    }


@project_view()
def imports(request: HttpRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        return JsonResponse(_addresses(project.clip_imports.create()))
    recent = project.clip_imports.order_by("-pk")[:20]
    return render(
        request,
        "catalog/imports.html",
        {"project": project, "tab": "import", "imports": recent, "suffixes": USEFUL_SUFFIXES},
    )


@project_view()
@require_POST
def pieces(request: HttpRequest, project: Project, import_id: int) -> JsonResponse:
    """For the page's script. A request with no file says that all have been sent."""
    upload = _find(project, import_id)
    try:
        if request.FILES:
            data = dict(chain(request.POST.lists(), request.FILES.lists()))
            if not (sent := PiecesSerializer(data=data)).is_valid():
                raise UserError(f"The upload was not understood: {sent.errors}")
            receive(upload, sent.validated_data["pieces"])
        else:
            finish_upload(upload)
    except UserError as error:
        return JsonResponse({"detail": str(error)}, status=400)
    return JsonResponse({})


def _review(upload: ClipImport) -> dict[str, Any]:
    try:
        plan = plan_upload(upload)
    except Question as question:
        return {"question": question}
    except UserError as error:
        return {"problem": str(error)}
    report = describe(upload.project, plan)
    tasks = [prompt.task for prompt in plan.matching.prompts] or upload.project.tasks.values_list(
        "name", flat=True
    )
    models = {row["model"] for row in report["models"]}
    return {
        "report": report,
        "examples": report["matched"][:: max(1, len(report["matched"]) // EXAMPLES)][: 2 * EXAMPLES],
        "unmatched": [
            {**problem, "model": next((part for part in problem["file"].split("/") if part in models), "")}
            for problem in report["unmatched"][:ROWS_SHOWN]
        ],
        "task_names": dict.fromkeys(tasks),
        "can_start": not plan.is_futile,
    }


@project_view()
def one_import(request: HttpRequest, project: Project, import_id: int) -> HttpResponse:
    upload = _find(project, import_id)
    context: dict[str, Any] = {"project": project, "tab": "import", "upload": upload}
    is_poll = "HX-Request" in request.headers
    if upload.is_working:
        return render(request, "catalog/import_progress.html" if is_poll else "catalog/import.html", context)
    if is_poll:
        return HttpResponse(headers={"HX-Refresh": "true"})
    files = StagedFiles(upload)
    initial = {**upload.options, "prompts": chosen_prompts(upload, files)}
    initial["columns"] = "; ".join(upload.options.get("columns", ()))
    form = ImportOptionsForm(tables_in(files)[:5000], request.POST or None, initial=initial)
    if form.is_valid():
        with errors_on(form):
            answering = request.POST.get("only")
            set_options(
                upload, {key: value for key, value in form.cleaned_data.items() if answering in (None, key)}
            )
            return redirect("catalog:one-import", project.pk, upload.pk)
    context |= {
        "form": form,
        "file_count": len(files),
        "suffixes": USEFUL_SUFFIXES,
        "addresses": _addresses(upload),
    }
    if upload.state == ImportState.READY:
        context |= _review(upload)
    return render(request, "catalog/import.html", context)


@project_view()
@require_POST
def fix(request: HttpRequest, project: Project, import_id: int) -> HttpResponse:
    upload = _find(project, import_id)
    rows = formset_factory(FixForm, max_num=ROWS_SHOWN, absolute_max=ROWS_SHOWN)(request.POST)
    if not rows.is_valid():
        raise UserError("Each sample must be a whole number from 0, and each task at most 500 characters.")
    fixes = [row for row in rows.cleaned_data if row.get("task")]
    set_options(upload, {"fixes": fixes})
    return redirect("catalog:one-import", project.pk, import_id)


@project_view()
@require_POST
def start(request: HttpRequest, project: Project, import_id: int) -> HttpResponse:
    start_import(_find(project, import_id))
    return redirect("catalog:one-import", project.pk, import_id)


@project_view()
@require_POST
def drop(request: HttpRequest, project: Project, import_id: int) -> HttpResponse:
    discard(_find(project, import_id))
    return redirect("catalog:import", project.pk)
