"""The open link, for Prolific, Mechanical Turk and the like."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts.errors import UserError
from annotation.keys import key_of, study_of_open_key
from annotation.people import join
from annotation.room.access import turn_away

PARAMETERS = ("participant", "prolific_pid", "workerid", "participantid")


def participant_in(request: HttpRequest) -> str:
    """A placeholder that the platform did not fill in, such as {{%PROLIFIC_PID%}}, is nobody's id."""
    given = (request.GET.get(name, "").strip() for name in request.GET if name.lower() in PARAMETERS)
    return next((value for value in given if value and "{" not in value), "")


@login_not_required
@require_GET
@never_cache
def join_study(request: HttpRequest, open_key: str) -> HttpResponseBase:
    if (study := study_of_open_key(open_key)) is None:
        return turn_away(request)
    if not (participant := participant_in(request)):
        return render(request, "room/join.html")
    try:
        return redirect("room:room", key_of(join(study, participant)))
    except UserError as error:
        context = {"participant": participant, "error": error}
        return render(request, "room/join.html", context, status=400)
