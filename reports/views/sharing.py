"""Building the report, and publishing a leaderboard. The public pages here are the only ones."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.access import owns, project_view
from accounts.errors import UserError
from accounts.models import Project, Role
from catalog.sending import SentFile
from catalog.storage import local_path
from ranking.methods import Method
from reports import publishing
from reports.builds import UNFINISHED, request_build
from reports.data import ProjectData
from reports.formats.files import CONTENT_TYPES
from reports.items import RANKED, WHOLE_REPORT
from reports.models import Build, Publication
from reports.options import read_options
from reports.views.controls import item_url, menu


def zip_response(project: Project, report_id: int) -> SentFile:
    done = get_object_or_404(project.report_builds, pk=report_id, state=Build.State.DONE)
    try:
        return SentFile(local_path(done.file), "report.zip")
    except FileNotFoundError:
        raise UserError("This report's file is gone. Build it again.") from None


@project_view()
def page(request: HttpRequest, project: Project) -> HttpResponse:
    builds = list(project.report_builds.order_by("-pk"))
    context = {"project": project, "builds": builds, "building": any(b.state in UNFINISHED for b in builds)}
    if request.headers.get("HX-Request"):
        return render(request, "reports/builds.html", context)
    options, data = read_options(RANKED, request.GET.getlist), ProjectData(project)
    publications = project.publications.order_by("-pk").only("key", "title", "created", "project")
    context |= {
        "menu": menu(project, "share", options),
        "data": data,
        "methods": [Method.POOLED, Method.PAPER],
        "chosen": options.given(),
        "leaderboard": item_url(project, "leaderboard", options),
        "owner": owns(request.user, project),
        "publications": [
            (publication, publishing.public_link(publication, request)) for publication in publications
        ],
    }
    return render(request, "reports/share.html", context)


@require_POST
@project_view()
def build(request: HttpRequest, project: Project) -> HttpResponse:
    request_build(project, read_options(WHOLE_REPORT, request.POST.getlist))
    return redirect("reports:share", project.pk)


@project_view()
def download(request: HttpRequest, project: Project, report_id: int) -> HttpResponseBase:
    return zip_response(project, report_id)


@require_POST
@project_view(Role.OWNER)
def publish(request: HttpRequest, project: Project) -> HttpResponse:
    publishing.publish(project, request.POST.get("title", ""), read_options(RANKED, request.POST.getlist))
    messages.success(request, "Published. Anyone who has the link below can read it, and it will not change.")
    return redirect("reports:share", project.pk)


@require_POST
@project_view(Role.OWNER)
def withdraw(request: HttpRequest, project: Project, publication_id: int) -> HttpResponse:
    get_object_or_404(project.publications, pk=publication_id).delete()
    messages.success(request, "Withdrawn. The link no longer opens.")
    return redirect("reports:share", project.pk)


@login_not_required
@require_safe
def public_page(request: HttpRequest, key: str) -> HttpResponse:
    return render(request, "reports/public.html", {"publication": get_object_or_404(Publication, key=key)})


@login_not_required
@require_safe
def public_json(request: HttpRequest, key: str) -> HttpResponse:
    return JsonResponse(get_object_or_404(Publication, key=key).document)


@login_not_required
@require_safe
def public_figure(request: HttpRequest, key: str, name: str) -> HttpResponse:
    if not (svg := get_object_or_404(Publication, key=key).figures.get(name)):
        raise Http404
    return HttpResponse(svg, CONTENT_TYPES["svg"])
