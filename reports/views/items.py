"""The page of every item, and the files behind it."""

import hashlib
import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import content_disposition_header

from accounts.access import project_view
from accounts.errors import UserError
from accounts.models import Project
from catalog.models import Clip
from ranking.errors import RankingError
from reports.data import NothingToShow, ProjectData
from reports.document import Clips, Document, Figure, Link, Table
from reports.formats.data import document_json
from reports.formats.files import CONTENT_TYPES, block_file, formats_of
from reports.formats.html import Places, document_html
from reports.items import ITEMS, Item
from reports.memo import Memo
from reports.options import Options, read_options
from reports.results import result
from reports.views.controls import controls, item_url, menu, sources

# A page's figures are asked for after it, and must match its tables even if a vote came in between.
_CHARTS, _DRAWN = Memo(256), Memo(64)


@dataclass(frozen=True)
class Pages(Places):
    project: Project
    item: Item
    options: Options
    interactive = True

    def link(self, link: Link) -> str:
        return item_url(self.project, link.item, link.options)

    def image(self, figure: Figure) -> str:
        digest = hashlib.sha256(pickle.dumps(figure)).hexdigest()[:24]
        _CHARTS.get((self.project.pk, digest), None, lambda: figure)
        return self._url("reports:chart", figure.name, digest)

    def downloads(self, block: Table | Figure) -> Sequence[tuple[str, str]]:
        return [(format, self._url("reports:file", block.name, format)) for format in formats_of(block)]

    def player(self, clips: Clips) -> dict[str, Any]:
        found = Clip.objects.select_related("video", "task__brief").in_bulk([clips.left, clips.right])
        context: dict[str, Any] = {"left_label": clips.left_label, "right_label": clips.right_label}
        for side, pk in (("left", clips.left), ("right", clips.right)):
            context[f"{side}_video"] = found[pk].video
            context[f"{side}_url"] = reverse("catalog:video", args=[self.project.pk, pk])
        brief = found[clips.left].task.brief
        context["frames"] = [
            (which, reverse("catalog:reference", args=[self.project.pk, brief.pk, which]))
            for which in ("first", "last")
            if brief and getattr(brief, f"{which}_frame")
        ]
        return context

    def _url(self, view: str, *names: str) -> str:
        return reverse(view, args=[self.project.pk, self.item.name, *names]) + self.options.query()


def _item(name: str) -> Item:
    if name not in ITEMS:
        raise Http404
    return ITEMS[name]


def asked_for(request: HttpRequest, project: Project, name: str) -> Document:
    item = _item(name)
    return result(ProjectData(project), item, read_options(item.takes, request.GET.getlist))


@project_view()
def page(request: HttpRequest, project: Project, item: str = "leaderboard") -> HttpResponse:
    shown, data = _item(item), ProjectData(project)
    options = read_options(shown.takes, request.GET.getlist)
    context: dict[str, Any] = {"project": project, "item": shown}
    try:
        document = result(data, shown, options)
        context["html"] = document_html(document, Pages(project, shown, document.options))
    except (UserError, RankingError) as error:
        document = Document(shown.title, options)
        context |= {"message": str(error), "mistake": not isinstance(error, NothingToShow | RankingError)}
    options = document.options
    context |= {
        "title": document.title,
        "query": options.query(),
        "menu": menu(project, item, options),
        "sources": sources(data, shown, options),
        "controls": list(controls(data, shown, options, document.choices)),
        "plays": any(isinstance(block, Clips) for block in document.blocks),
        "page": options.page,
        "pages": document.pages,
    }
    return render(request, "reports/item.html", context, status=400 if context.get("mistake") else 200)


@project_view()
def as_json(request: HttpRequest, project: Project, item: str) -> HttpResponse:
    return JsonResponse(document_json(asked_for(request, project, item)), json_dumps_params={"indent": 2})


def file_response(document: Document, item: str, name: str, format: str) -> HttpResponse:
    blocks: list[Table | Figure] = [*document.tables, *document.figures]
    for block in blocks:
        if block.name == name and format in formats_of(block):
            stem = f"{item}-{name}"
            response = HttpResponse(block_file(document, block, format, stem), CONTENT_TYPES[format])
            response["Content-Disposition"] = content_disposition_header(True, f"{stem}.{format}") or ""
            return response
    raise Http404


@project_view()
def download(request: HttpRequest, project: Project, item: str, name: str, format: str) -> HttpResponse:
    return file_response(asked_for(request, project, item), item, name, format)


@project_view()
def chart(request: HttpRequest, project: Project, item: str, name: str, digest: str) -> HttpResponse:
    from reports.charts.files import figure_file

    def find() -> Figure:
        for figure in asked_for(request, project, item).figures:
            if figure.name == name:
                return figure
        raise Http404

    key = project.pk, digest
    svg = _DRAWN.get(key, None, lambda: figure_file(_CHARTS.get(key, None, find), "svg", dark=True))
    return HttpResponse(svg, CONTENT_TYPES["svg"], headers={"Cache-Control": "private, max-age=3600"})
