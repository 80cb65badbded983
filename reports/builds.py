"""The report as a ZIP file, made in a process of its own so that voting does not wait for it."""

import subprocess
import tempfile
import zipfile
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.errors import UserError
from accounts.models import Project
from catalog.processes import start_apart
from catalog.storage import store
from ranking.errors import RankingError
from reports.data import ProjectData
from reports.folder.contents import check_options, report_files
from reports.models import Build
from reports.options import Options

HEARTBEAT = timedelta(seconds=20)
BUILDS_KEPT = 5
UNFINISHED = (Build.State.WAITING, Build.State.RUNNING)
STOPPED = "The report was interrupted. Build it again, or run `vidjury report` to see why."


def request_build(project: Project, options: Options) -> Build:
    from reports.tasks import build_report

    check_options(ProjectData(project), options)
    with transaction.atomic():
        Project.objects.select_for_update().get(pk=project.pk)
        if project.report_builds.filter(state__in=UNFINISHED).exists():
            raise UserError("A report of this project is being built. Wait for it to finish.")
        build = Build.objects.create(project=project, options=asdict(options))
        Build.objects.filter(
            pk__in=[old.pk for old in project.report_builds.order_by("-pk")[BUILDS_KEPT:]]
        ).delete()
        transaction.on_commit(lambda: build_report(build.pk))
    return build


def run_apart(build_id: int) -> None:
    builds = Build.objects.filter(pk=build_id)
    # Of several workers that were handed this build, only one changes its row.
    if not builds.filter(state=Build.State.WAITING).update(state=Build.State.RUNNING, seen=timezone.now()):
        return
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
    with start_apart("build_report", build_id, threads) as child:
        while child.poll() is None and builds.filter(state=Build.State.RUNNING).update(seen=timezone.now()):
            with suppress(subprocess.TimeoutExpired):
                child.wait(HEARTBEAT.seconds)
        child.kill()
    builds.filter(state=Build.State.RUNNING).update(state=Build.State.FAILED, error=STOPPED)


def recover() -> list[int]:
    """Fails the builds whose worker died, and gives those that no worker has taken."""
    silent = Build.objects.filter(state=Build.State.RUNNING, seen__lt=timezone.now() - 4 * HEARTBEAT)
    silent.update(state=Build.State.FAILED, error=STOPPED)
    return list(Build.objects.filter(state=Build.State.WAITING).values_list("pk", flat=True))


def make_zip(build: Build) -> None:
    options = Options.of(build.options)
    row = Build.objects.filter(pk=build.pk)
    with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp") as folder:
        path = Path(folder, "report.zip")
        try:
            with zipfile.ZipFile(path, "w") as archive:
                for name, content in report_files(build.project, options):
                    entry = zipfile.ZipInfo(
                        f"report/{name}"
                    )  # Undated, so the same data gives the same bytes.
                    entry.external_attr = 0o100644 << 16
                    archive.writestr(entry, content, zipfile.ZIP_DEFLATED, 1)
        except (UserError, RankingError) as error:
            row.update(state=Build.State.FAILED, error=str(error))
        else:
            row.update(state=Build.State.DONE, file=store(path, ".zip", Build.FOLDER))
