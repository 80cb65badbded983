"""Clips and reference frames, under handles that work for one annotator only.

A handle is made only for what is put to that annotator, so having one is the right to open it.
"""

from django.http import Http404

from annotation.models import Annotator
from annotation.sealing import seal, unseal

NAME_WIDTH = 80  # Padded, so that a handle's length does not tell the kind of file.


def handle_for(annotator: Annotator, stored: str, owner_id: int) -> str:
    """`owner_id`, of the clip or brief, keeps one file from having one handle on several tasks."""
    return seal(annotator, "media", owner_id.to_bytes(6) + stored.encode().ljust(NAME_WIDTH))


def stored_name(annotator: Annotator, handle: str) -> str:
    if annotator.revoked or not (content := unseal(annotator, "media", handle)):
        raise Http404
    return content[6:].decode().rstrip()
