import os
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
        if hasattr(os, "nice"):
            os.nice(10)  # Votes come first.
        make_zip(Build.objects.get(pk=options["build"]))
