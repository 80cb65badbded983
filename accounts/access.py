"""Who may open a project. To everyone else it does not exist."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from accounts.errors import UserError
from accounts.models import Project, Role, User
from accounts.names import clean_name

View = Callable[..., HttpResponseBase]


def signed_in(user: User | AnonymousUser) -> User:
    if not isinstance(user, User):
        raise PermissionDenied
    return user


def projects_of(user: User | AnonymousUser) -> QuerySet[Project]:
    projects = Project.objects.order_by("name")
    return projects if user.is_superuser else projects.filter(memberships__user=signed_in(user))


def owns(user: User | AnonymousUser, project: Project) -> bool:
    return user.is_superuser or project.memberships.filter(user=signed_in(user), role=Role.OWNER).exists()


def project_for(user: User | AnonymousUser, project_id: int, role: Role = Role.RESEARCHER) -> Project:
    project = get_object_or_404(projects_of(user), pk=project_id)
    if role is Role.OWNER and not owns(user, project):
        raise PermissionDenied("Only an owner of the project can do this.")
    return project


def project_named(user: User | AnonymousUser, name: str) -> Project:
    if not (project := projects_of(user).filter(name=clean_name(name, "project")).first()):
        raise UserError(f"You have no project called {name!r}.")
    return project


def project_view(role: Role = Role.RESEARCHER) -> Callable[[View], View]:
    """Turns the URL's `project_id` into a project that the user holds this role in."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, project_id: int, **arguments: Any) -> HttpResponseBase:
            return view(request, project_for(request.user, project_id, role), **arguments)

        return checked

    return decorate
