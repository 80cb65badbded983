"""Keeps a change to a study apart from its annotators' steps. On SQLite, every transaction is alone already.

Row locks cannot do it: a step locks its annotator and then maybe the study, and a change the other way round.
"""

from django.db import connection

STUDIES = 0x5649  # The first half of the key of an advisory lock. Any number that nothing else uses.


def hold_study(study_id: int, *, alone: bool = False) -> None:
    """Call first in a transaction. Many may hold a study at once, unless one holds it `alone`."""
    if connection.vendor == "postgresql":
        lock = "pg_advisory_xact_lock" if alone else "pg_advisory_xact_lock_shared"
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {lock}(%s, %s)", [STUDIES, study_id])
