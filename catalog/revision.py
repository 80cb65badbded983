from collections.abc import Iterator
from contextlib import contextmanager
from secrets import token_hex

from django.db import transaction

from catalog.models import Revision


def revision(project_id: int) -> str:
    """A stamp for cache keys. It changes whenever anything in the project's catalog does."""
    return Revision.objects.filter(project_id=project_id).values_list("stamp", flat=True).first() or ""


@contextmanager
def changing(project_id: int) -> Iterator[None]:
    """A transaction on a project's catalog. Writing the stamp first also makes other writers wait."""
    with transaction.atomic():
        if not Revision.objects.filter(project_id=project_id).update(stamp=token_hex(8)):
            Revision.objects.update_or_create(project_id=project_id, defaults={"stamp": token_hex(8)})
        yield
