"""Moves the whole database to and from a SQLite file, whichever engine it lives in."""

import itertools
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps as current_apps
from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from accounts.errors import UserError

ROWS_PER_STEP = 2000


def refuse_newer(executor: MigrationExecutor, what: str) -> None:
    if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
        raise UserError(f"{what} was written by a newer VidJury. Upgrade VidJury to open it.")


def dump_database(path: Path) -> None:
    """One consistent moment, in the schema that the database has now, which may be an older one."""
    if connection.in_atomic_block:
        raise RuntimeError("A backup inside a transaction would wait for ever on that transaction's lock.")
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as target:
            target.execute("PRAGMA synchronous = OFF")  # Writers wait for this copy; the zip is synced later.
            connection.connection.backup(target)
        return
    applied = MigrationExecutor(connection).loader.applied_migrations
    with _sqlite_file(path) as copy:
        state = MigrationExecutor(copy).migrate(list(dict(sorted(applied)).items()))
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            _copy_rows(state.apps, connections["default"], copy)


def upgrade_dump(path: Path, name: str) -> None:
    with _sqlite_file(path) as copy:
        executor = MigrationExecutor(copy)
        refuse_newer(executor, name)
        executor.migrate(executor.loader.graph.leaf_nodes())


def load_database(path: Path) -> None:
    """Replaces every row in one transaction, so a failure changes nothing."""
    if connection.vendor != "sqlite":
        with _sqlite_file(path) as copy:
            return _copy_rows(current_apps, copy, connections["default"])
    # Between two SQLite files, no row need pass through Python.
    with connection.cursor() as cursor:
        cursor.execute("ATTACH DATABASE %s AS dump", [str(path)])
        try:
            with _emptied(current_apps, connections["default"]) as tables:
                for _, table, columns in tables:
                    cursor.execute(f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM dump.{table}")
        finally:
            cursor.execute("DETACH DATABASE dump")


@contextmanager
def _sqlite_file(path: Path) -> Iterator[BaseDatabaseWrapper]:
    settings = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path)}}
    alias = uuid.uuid4().hex
    connections[alias] = DatabaseWrapper(connections.configure_settings(settings)["default"], alias)
    try:
        yield connections[alias]
    finally:
        connections[alias].close()
        del connections[alias]


@contextmanager
def _emptied(apps: Apps, target: BaseDatabaseWrapper) -> Iterator[list[tuple[type[Model], str, str]]]:
    """A transaction in which to fill the tables. Yields each model, with its table and columns as SQL."""
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    quote = target.ops.quote_name

    def columns(model: type[Model]) -> str:
        return ", ".join(quote(str(field.column)) for field in model._meta.concrete_fields)

    with transaction.atomic(using=target.alias), target.cursor() as cursor:
        target.ops.execute_sql_flush(target.ops.sql_flush(no_style(), [m._meta.db_table for m in models]))
        yield [(model, quote(model._meta.db_table), columns(model)) for model in models]
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_rows(apps: Apps, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    with _emptied(apps, target) as tables, target.cursor() as cursor:
        for model, table, columns in tables:
            fields = model._meta.concrete_fields
            insert = f"INSERT INTO {table} ({columns}) VALUES ({', '.join('%s' for _ in fields)})"
            ordered = model._base_manager.using(source.alias).order_by("pk")
            rows = ordered.values_list(*(field.attname for field in fields)).iterator(ROWS_PER_STEP)
            # Not bulk_create, which would stamp automatic dates afresh.
            while step := list(itertools.islice(rows, ROWS_PER_STEP)):
                values = [
                    [f.get_db_prep_save(v, target) for f, v in zip(fields, r, strict=True)] for r in step
                ]
                cursor.executemany(insert, values)
