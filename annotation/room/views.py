import zlib

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.media import stored_name
from annotation.models import Annotator
from annotation.room.access import annotator_view
from annotation.room.choices import BUTTONS
from annotation.screens import screen
from annotation.voting import MAX_NOTE_LENGTH, next_turn
from catalog.sending import send_stored


@annotator_view()
@require_safe
@never_cache
def room(request: HttpRequest, annotator: Annotator, key: str) -> HttpResponse:
    study = annotator.study
    context = {
        "study": study,
        "key": key,
        # Names their unsent votes in the browser. It outlasts the key, so a new link delivers them.
        "owner": salted_hmac("room", f"{annotator.pk} {annotator.created}").hexdigest()[:16],
        "choices": [button for button in BUTTONS.values() if button.value in study.verdicts],
        "instructions_version": zlib.crc32(study.instructions.encode()),
        "longest_note": MAX_NOTE_LENGTH,
    }
    return render(request, "room/room.html", context)


@annotator_view()
@require_safe
@never_cache
def ending(request: HttpRequest, annotator: Annotator, key: str) -> HttpResponse:
    return render(request, "room/ending.html", {"screen": screen(next_turn(annotator), lookahead=False)})


@annotator_view()
@require_safe
def media(request: HttpRequest, annotator: Annotator, key: str, handle: str) -> HttpResponseBase:
    return send_stored(stored_name(annotator, handle))
