"""Who is in a study, how far they are, and how well they vote."""

from typing import Any

from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from accounts.forms import errors_on
from annotation.board import board_columns, board_rows, remarks
from annotation.forms import InviteForm
from annotation.giveaways import giveaways
from annotation.keys import key_of
from annotation.models import Study
from annotation.people import change_annotator, invite, link_of, open_link_of
from annotation.precision import goal_text, nearness
from annotation.quality import quality_table
from annotation.views.access import study_page, study_view

PEOPLE_PER_PAGE = 25
ROWS_PER_PAGE = 100
CHANGES = {
    "revoke": {"revoked": True},
    "restore": {"revoked": False},
    "exclude": {"excluded": True},
    "include": {"excluded": False},
}


def _board(request: HttpRequest, study: Study) -> dict[str, Any]:
    page = Paginator(study.annotators.order_by("pk"), PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    columns = board_columns(study)
    rows = board_rows(study, list(page), columns)
    by_task = Paginator(list(zip(*(row.cells for row in rows), strict=True)), ROWS_PER_PAGE)
    return {
        "page": page,
        "nearness": (near := nearness(study)),
        "goal": near and goal_text(study),
        "columns": columns,
        "rows": rows,
        "tasks": by_task.get_page(request.GET.get("tasks")),
    }


@study_view()
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    if study.imported:
        return redirect("annotation:quality", study.project_id, study.pk)
    form = InviteForm(request.POST or None)
    if form.is_valid():
        with errors_on(form), transaction.atomic():
            for name in filter(str.strip, form.cleaned_data["names"].split(",")):
                invite(study, name)
            return redirect(request.get_full_path())
    context = _board(request, study)
    return study_page(
        request,
        study,
        "overview",
        **context,
        form=form,
        links=[(row.annotator, link_of(row.annotator, request)) for row in context["rows"]],
        open_link=open_link_of(study, request),
        warnings=giveaways(study),
    )


@study_view()
def board(request: HttpRequest, study: Study) -> HttpResponse:
    return study_page(request, study, "board", **_board(request, study))


@study_view()
@require_POST
def vote(request: HttpRequest, study: Study) -> HttpResponse:
    """Seats the researcher as an annotator, under their user name."""
    return redirect("room:room", key_of(invite(study, signed_in(request.user).username)))


@study_view()
@require_POST
def annotator(request: HttpRequest, study: Study, annotator_id: int) -> HttpResponse:
    change = CHANGES.get(request.POST.get("change", ""), {})
    change_annotator(get_object_or_404(study.annotators, pk=annotator_id), **change)
    return redirect(
        "annotation:quality" if "excluded" in change else "annotation:study", study.project_id, study.pk
    )


@study_view()
def quality(request: HttpRequest, study: Study) -> HttpResponse:
    page = Paginator(quality_table(study), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return study_page(request, study, "quality", page=page)


@study_view()
def reports(request: HttpRequest, study: Study) -> HttpResponse:
    page = Paginator(remarks(study), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return study_page(request, study, "remarks", page=page)
