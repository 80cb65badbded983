"""An annotator's key, and a study's open one. Neither is stored: each is signed from a row's nonce."""

import re

from django.utils.crypto import constant_time_compare, salted_hmac

from annotation.models import Annotator, Study

KEY = re.compile(r"([0-9]{1,15})-[0-9a-f]{32}")


def _key(kind: str, pk: int, nonce: str) -> str:
    return f"{pk}-{salted_hmac(f'annotation.{kind}', f'{pk} {nonce}', algorithm='sha256').hexdigest()[:32]}"


def _id_in(key: str) -> int:
    return int(match[1]) if (match := KEY.fullmatch(key)) else 0


def key_of(annotator: Annotator) -> str:
    """The end of their link, and their token in the API."""
    return _key("annotator", annotator.pk, annotator.nonce)


def annotator_of(key: str) -> Annotator | None:
    """Whose key this is. They may have been revoked."""
    for annotator in Annotator.objects.filter(pk=_id_in(key)):
        if constant_time_compare(key, key_of(annotator)):
            return annotator
    return None


def open_key_of(study: Study) -> str:
    return _key("study", study.pk, study.open_nonce)


def study_of_open_key(key: str) -> Study | None:
    study = Study.objects.filter(pk=_id_in(key)).exclude(open_nonce="").first()
    return study if study and constant_time_compare(key, open_key_of(study)) else None
