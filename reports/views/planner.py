"""The planner's page, and its tables where a study or a run is being set up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.access import project_view
from accounts.errors import UserError
from accounts.models import Project
from ranking.errors import RankingError
from reports.document import Figure, Table
from reports.formats.files import CONTENT_TYPES, formats_of
from reports.formats.html import Places, document_html
from reports.options import Options
from reports.planning_form import PlannerForm
from reports.views.controls import menu
from reports.views.items import file_response


@dataclass(frozen=True)
class Files(Places):
    project: Project
    query: str

    def image(self, figure: Figure) -> str:
        return f"{reverse('reports:planner-chart', args=[self.project.pk, figure.name])}?{self.query}"

    def downloads(self, block: Table | Figure) -> Sequence[tuple[str, str]]:
        return [
            (
                format,
                f"{reverse('reports:planner-file', args=[self.project.pk, block.name, format])}?{self.query}",
            )
            for format in formats_of(block)
        ]


@project_view()
def page(request: HttpRequest, project: Project) -> HttpResponse:
    form = PlannerForm(project, request.GET)
    context = {"project": project, "form": form, "menu": menu(project, "planner", Options())}
    try:
        context["html"] = document_html(form.document(), Files(project, request.GET.urlencode()))
    except (UserError, RankingError) as error:
        return render(request, "reports/planner.html", context | {"message": str(error)}, status=400)
    return render(request, "reports/planner.html", context)


@project_view()
def choice(request: HttpRequest, project: Project, name: str) -> HttpResponse:
    document = PlannerForm(project, request.GET).document()
    if not (tables := [table for table in document.tables if table.name == name]):
        raise Http404
    html = document_html(replace(document, blocks=tables, notes=()), Places())
    return render(request, "reports/choice.html", {"project": project, "html": html})


@project_view()
def download(request: HttpRequest, project: Project, name: str, format: str) -> HttpResponse:
    return file_response(PlannerForm(project, request.GET).document(), "planner", name, format)


@project_view()
def chart(request: HttpRequest, project: Project, name: str) -> HttpResponse:
    from reports.charts.files import figure_file

    for figure in PlannerForm(project, request.GET).document().figures:
        if figure.name == name:
            return HttpResponse(figure_file(figure, "svg", dark=True), CONTENT_TYPES["svg"])
    raise Http404
