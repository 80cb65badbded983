from typing import Any

from django.apps import AppConfig, apps
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.signals import post_migrate, pre_migrate

from accounts.deletion import deleting
from accounts.errors import UserError


def back_up_before_deleting(**_: Any) -> None:
    from vidjury.backup.writing import back_up_before

    back_up_before("deleting")


def refuse_to_migrate_newer(**_: Any) -> None:
    from vidjury.upgrade import refuse_newer_database

    try:
        refuse_newer_database()
    except UserError as error:
        raise CommandError(error) from None


def back_up_before_migrating(plan: list[object], **_: Any) -> None:
    from vidjury.backup.writing import back_up_before

    if plan and MigrationRecorder(connection).applied_migrations():
        back_up_before("upgrade")


def create_queue_tables(**_: Any) -> None:
    from huey.contrib.djhuey import HUEY
    from huey.storage import PostgresStorage

    if isinstance(HUEY.storage, PostgresStorage):
        HUEY.storage.initialize_schema()


class VidJuryConfig(AppConfig):
    name = "vidjury"

    def ready(self) -> None:
        # The migration signals are sent once for each app that has tables.
        once = apps.get_app_config("accounts")
        pre_migrate.connect(refuse_to_migrate_newer, sender=once)
        pre_migrate.connect(back_up_before_migrating, sender=once)
        post_migrate.connect(create_queue_tables, sender=once)
        deleting.connect(back_up_before_deleting)
