from collections.abc import Callable
from functools import wraps

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from annotation.keys import annotator_of

View = Callable[..., HttpResponseBase]


def turn_away(request: HttpRequest) -> HttpResponseBase:
    return render(request, "room/turned_away.html", status=404)


def annotator_view(refuse: Callable[[HttpRequest], HttpResponseBase] = turn_away) -> Callable[[View], View]:
    """The key in the path is the only credential, so there is no cookie to lose or login to expire."""

    def decorate(view: View) -> View:
        @login_not_required
        @wraps(view)
        def guarded(request: HttpRequest, key: str, **path: str) -> HttpResponseBase:
            annotator = annotator_of(key)
            if annotator is None or annotator.revoked:
                return refuse(request)
            return view(request, annotator, key, **path)

        return guarded

    return decorate
