"""Ids that only their annotator can use, and from which nobody can read which model is which.

AES-SIV is deterministic, so a clip keeps its address for the browser's cache, and a pair has its id
before it is stored.
"""

import base64
import struct
from functools import lru_cache

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from django.utils.crypto import salted_hmac

from annotation.models import Annotator, Phase
from annotation.questions import Question

# Fixed widths, so that the length of an id tells nothing.
TICKET = struct.Struct(">IBHd9I")
PHASES = Phase.values


@lru_cache(maxsize=4096)
def _cipher(annotator_id: int, created: float, purpose: str) -> AESSIV:
    return AESSIV(
        salted_hmac(f"annotation.{purpose}", f"{annotator_id} {created}", algorithm="sha256").digest()
    )


def seal(annotator: Annotator, purpose: str, content: bytes) -> str:
    sealed = _cipher(annotator.pk, annotator.created.timestamp(), purpose).encrypt(content, None)
    return base64.urlsafe_b64encode(sealed).decode().rstrip("=")


def unseal(annotator: Annotator, purpose: str, text: str) -> bytes | None:
    try:
        sealed = base64.urlsafe_b64decode(text + "==")
        return _cipher(annotator.pk, annotator.created.timestamp(), purpose).decrypt(sealed, None)
    except (InvalidTag, ValueError):
        return None


def ticket_for(annotator: Annotator, aspects: list[str], position: int, question: Question) -> str:
    """The id of an assignment, as its annotator knows it."""
    head = position, PHASES.index(question.phase), aspects.index(question.aspect), question.min_watch
    return seal(annotator, "assignment", TICKET.pack(*head, *(pk or 0 for pk in question[3:])))


def read_ticket(annotator: Annotator, aspects: list[str], ticket: str) -> tuple[int, Question] | None:
    if not (content := unseal(annotator, "assignment", ticket)):
        return None
    position, phase, aspect, min_watch, *ids = TICKET.unpack(content)
    if aspect >= len(aspects):
        return None
    return position, Question._make([PHASES[phase], aspects[aspect], min_watch, *(pk or None for pk in ids)])
