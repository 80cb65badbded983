from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from reports.builds import make_zip
from reports.models import Build


class Command(BaseCommand):
    help = "Makes the ZIP file of a report that was asked for on a page. The worker runs this."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("build", type=int)

    def handle(self, *args: Any, **options: Any) -> None:
        # Not at a low priority: on SQLite, a starved reader holds up every vote.
        make_zip(Build.objects.get(pk=options["build"]))
