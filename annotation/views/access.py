from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from accounts.access import View, project_view
from accounts.models import Project, Role
from annotation.models import Study
from annotation.studies import study_in


def study_view(role: Role = Role.RESEARCHER) -> Callable[[View], View]:
    """Turns the URL's `project_id` and `study_id` into a study."""

    def decorate(view: View) -> View:
        @project_view(role)
        @never_cache  # The pages hold annotators' links.
        @wraps(view)
        def found(
            request: HttpRequest, project: Project, study_id: int, **arguments: Any
        ) -> HttpResponseBase:
            return view(request, study_in(project, study_id), **arguments)

        return found

    return decorate


def study_page(request: HttpRequest, study: Study, name: str, **context: Any) -> HttpResponse:
    return render(request, f"annotation/{name}.html", {"project": study.project, "study": study, **context})
