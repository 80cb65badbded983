from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from vidjury.backup.databases import refuse_newer

ADVISORY_LOCK = 0x5649444A  # Any number that nothing else in the database uses.


@contextmanager
def _alone() -> Iterator[None]:
    """Servers, workers and commands may all start at once."""
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "tmp" / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def refuse_newer_database() -> None:
    refuse_newer(MigrationExecutor(connection), "The database")


def migrate() -> None:
    with _alone():
        executor = MigrationExecutor(connection)
        refuse_newer(executor, "The database")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
