from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import owns, project_view, projects_of, signed_in
from accounts.forms import NameForm, RoleForm, errors_on
from accounts.invitations import invite_member
from accounts.links import absolute_link
from accounts.models import Project, Role
from accounts.projects import create_project, delete_project, hide_project, rename_project, set_role


def projects(request: HttpRequest) -> HttpResponse:
    form = NameForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            return redirect("overview", create_project(form.cleaned_data["name"], signed_in(request.user)).pk)
    own = projects_of(request.user)
    context = {"form": form, "projects": own.filter(hidden=False), "hidden": own.filter(hidden=True)}
    return render(request, "accounts/projects.html", context)


def _settings_page(request: HttpRequest, project: Project, link: str = "") -> HttpResponse:
    context = {
        "project": project,
        "is_owner": owns(request.user, project),
        "members": project.memberships.select_related("user").order_by("user__username"),
        "invitations": project.invitations.filter(expires__gt=timezone.now()).order_by("pk"),
        "others": projects_of(request.user).exclude(pk=project.pk),
        "role_form": RoleForm(),
        "link": link,
    }
    return render(request, "accounts/settings.html", context)


@project_view()
def project_settings(request: HttpRequest, project: Project) -> HttpResponse:
    return _settings_page(request, project)


@project_view(Role.OWNER)
@require_POST
@never_cache
def invite(request: HttpRequest, project: Project) -> HttpResponse:
    form = RoleForm(request.POST)
    if not form.is_valid():
        return redirect("accounts:settings", project.pk)
    path = invite_member(project, Role(form.cleaned_data["role"]))
    return _settings_page(request, project, absolute_link(path, request))


@project_view(Role.OWNER)
@require_POST
def revoke_invitation(request: HttpRequest, project: Project, invitation_id: int) -> HttpResponse:
    get_object_or_404(project.invitations, pk=invitation_id).delete()
    return redirect("accounts:settings", project.pk)


@project_view(Role.OWNER)
@require_POST
def change_member(request: HttpRequest, project: Project, member_id: int) -> HttpResponse:
    member, form = get_object_or_404(project.memberships, pk=member_id), RoleForm(request.POST)
    if "remove" in request.POST:
        set_role(member, None)
    elif form.is_valid():
        set_role(member, Role(form.cleaned_data["role"]))
    return redirect("accounts:settings", project.pk)


@project_view(Role.OWNER)
@require_POST
def rename(request: HttpRequest, project: Project) -> HttpResponse:
    rename_project(project, request.POST.get("name", ""))
    return redirect("accounts:settings", project.pk)


@project_view(Role.OWNER)
@require_POST
def hide(request: HttpRequest, project: Project) -> HttpResponse:
    hide_project(project, "hidden" in request.POST)
    return redirect("accounts:settings", project.pk)


@project_view(Role.OWNER)
@require_POST
def delete(request: HttpRequest, project: Project) -> HttpResponse:
    delete_project(project, request.POST.get("confirm", ""))
    messages.success(request, f"{project.name} is deleted. A backup is in the data folder, under backups.")
    return redirect("accounts:projects")
