"""The one address that the room's script talks to: GET asks where things stand, POST takes a step."""

import json

from django import forms
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from accounts.errors import UserError
from annotation.errors import Revoked, TooSoon
from annotation.late import take_or_hold
from annotation.models import Annotator
from annotation.room.access import annotator_view
from annotation.room.state import room_state
from annotation.screens import screen
from annotation.voting import Turn, next_turn


class Step(forms.Form):
    assignment = forms.CharField()
    undo = forms.BooleanField(required=False)
    choice = forms.CharField(required=False)
    note = forms.CharField(required=False)
    seconds = forms.FloatField(required=False, min_value=0)
    played = forms.FloatField(required=False, min_value=0)
    watched = forms.FloatField(required=False, min_value=0, max_value=1)

    def clean_note(self) -> str:
        """Half of an emoji, cut off by the length limit, must not cost the vote."""
        return self.cleaned_data["note"].encode(errors="replace").decode()


def _take(annotator: Annotator, body: bytes) -> Turn:
    try:
        form = Step(dict(json.loads(body)))
    except (ValueError, TypeError, RecursionError) as error:
        raise UserError("The request is not a JSON object.") from error
    if not form.is_valid():
        raise UserError(" ".join(f"{field}: {errors[0]}" for field, errors in form.errors.items()))
    vote = dict(form.cleaned_data)
    return take_or_hold(annotator, vote.pop("undo"), vote)


def _reply(content: dict[str, object], status: int = 200) -> JsonResponse:
    return JsonResponse(content, status=status, headers={"Cache-Control": "no-store"})


def _revoked(request: HttpRequest) -> JsonResponse:
    return _reply({"revoked": True}, Revoked.status)


@csrf_exempt  # No cookie is trusted here, so another site has nothing to ride on.
@annotator_view(refuse=_revoked)
@require_http_methods(["GET", "POST"])
def step(request: HttpRequest, annotator: Annotator, key: str) -> JsonResponse:
    """A reply that holds the state settles the step. After any other, the script sends it again."""
    try:
        turn = _take(annotator, request.body) if request.method == "POST" else next_turn(annotator)
    except Revoked:
        return _revoked(request)
    except TooSoon:
        return _reply({"early": True}, TooSoon.status)
    except UserError as error:
        return _reply({**room_state(screen(next_turn(annotator))), "refused": str(error)}, 409)
    return _reply(room_state(screen(turn)))
