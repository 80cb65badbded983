"""The steps of an import through the browser or the API. A worker does the long ones."""

import logging
import signal
import subprocess
import time
from collections.abc import Mapping
from contextlib import nullcontext
from datetime import timedelta
from typing import Any
from urllib.parse import quote

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.errors import UserError
from accounts.names import clean_name
from catalog.files.layouts.terms import Choices, Match
from catalog.files.mapping import column_pairs
from catalog.importing.bundles import likely_prompts, tables_in
from catalog.importing.outcomes import describe
from catalog.importing.plans import Plan, make_plan, pictures_among
from catalog.importing.running import Decoding, run_import
from catalog.importing.staging import StagedFiles, assemble, check_whole, remove_staged, staged_import_ids
from catalog.models import WORKING, ClipImport, ImportState
from catalog.processes import start_apart

CHOICES = ("layout", "pattern", "model", "index_base", "samples")
SILENCE = timedelta(minutes=5)
KEPT_FOR = timedelta(days=7)
MAX_RESTARTS = 2
logger = logging.getLogger(__name__)


def _update(upload: ClipImport, only_from: tuple[str, ...], **fields: Any) -> bool:
    """One conditional UPDATE, so that two clicks or two workers cannot both take a step."""
    rows = ClipImport.objects.filter(pk=upload.pk, state__in=only_from)
    with transaction.atomic():
        taken = rows.update(**fields, last_active=timezone.now())
    if taken:
        upload.refresh_from_db()
    return bool(taken)


def chosen_prompts(upload: ClipImport, files: StagedFiles) -> list[str]:
    if "prompts" in upload.options:
        return list(upload.options["prompts"])
    tables = [name for name in tables_in(files) if name.lower().endswith((".csv", ".tsv", ".xlsx"))]
    return likely_prompts(files) or (
        tables if len(tables) == 1 and not upload.options.get("manifest") else []
    )


def set_options(upload: ClipImport, changes: Mapping[str, Any]) -> None:
    """`fixes` are added to the earlier ones."""
    fixes = {fix["file"]: fix for fix in (*upload.options.get("fixes", ()), *changes.get("fixes", ()))}
    for fix in fixes.values():
        clean_name(fix["model"], "model")
    options = {**upload.options, **changes, "fixes": list(fixes.values())}
    files = StagedFiles(upload)
    for name in filter(None, (*options.get("prompts", ()), options.get("manifest"), *fixes)):
        if name not in files:
            raise UserError(f"{name} is not among the uploaded files.")
    column_pairs(options.get("columns"))
    if not _update(upload, (ImportState.READY, ImportState.DONE), options=options, state=ImportState.READY):
        raise UserError(
            "Options can be set once the files have arrived, and while the import is not running."
        )


def plan_upload(upload: ClipImport) -> Plan:
    if upload.state in (ImportState.RECEIVING, ImportState.UNPACKING):
        raise UserError("The files are still arriving.")
    files, options = StagedFiles(upload), upload.options
    if not files:
        raise UserError("This import holds no files any more. Start a new one.")
    fixes = {fix["file"]: Match(fix["model"], fix["task"], fix["sample"]) for fix in options.get("fixes", ())}
    manifest = options.get("manifest")
    return make_plan(
        upload.project,
        files,
        Choices(**{name: options.get(name, "") for name in CHOICES}, fixes=fixes),
        {name: files[name] for name in chosen_prompts(upload, files)},
        pictures_among(files),
        manifest=(manifest, files[manifest]) if manifest else None,
        columns=column_pairs(options.get("columns")),
    )


def begin_unpacking(upload: ClipImport) -> bool:
    """True if the caller should now queue the work."""
    check_whole(upload)
    return _update(upload, (ImportState.RECEIVING,), state=ImportState.UNPACKING, error="", restarts=0)


def begin_import(upload: ClipImport) -> bool:
    """True if the caller should now queue the work."""
    plan = plan_upload(upload)
    if plan.is_futile:
        raise UserError("No file is matched to a task yet.")
    fields = {"error": "", "restarts": 0, "done": 0, "total": len(plan.matching.matches)}
    return _update(upload, (ImportState.READY, ImportState.DONE), state=ImportState.IMPORTING, **fields)


def _work(upload: ClipImport, decoding: Decoding) -> None:
    reported = time.monotonic()

    def progress(done: int = 0, total: int = 0) -> None:
        nonlocal reported
        if time.monotonic() - reported > 1:
            reported = time.monotonic()
            if not _update(upload, WORKING, done=done, total=total):
                raise UserError("The import was stopped.")

    if upload.state == ImportState.UNPACKING:
        assemble(upload, progress)
        _update(upload, (ImportState.UNPACKING,), state=ImportState.READY)
    elif upload.state == ImportState.IMPORTING:
        plan = plan_upload(upload)
        report = describe(upload.project, plan, run_import(upload.project, plan, progress, decoding))
        outcome = {key: value for key, value in report.items() if key not in ("matched", "missing")}
        if not report["unmatched"] and not report["unreadable"]:
            remove_staged(upload.pk)
        _update(upload, (ImportState.IMPORTING,), state=ImportState.DONE, outcome=outcome, done=F("total"))


def _give_up(upload: ClipImport, error: str) -> None:
    _update(upload, (ImportState.UNPACKING,), state=ImportState.RECEIVING, error=error)
    _update(upload, (ImportState.IMPORTING,), state=ImportState.READY, error=error)


def work_on(import_id: int, decoding: Decoding = nullcontext) -> None:
    if upload := ClipImport.objects.filter(pk=import_id).first():
        try:
            _work(upload, decoding)
        except UserError as error:
            _give_up(upload, str(error))
        except Exception as error:
            logger.exception("Import %s failed", import_id)
            cause = getattr(error, "strerror", None) or "The server's log has the cause"
            _give_up(upload, f"The import failed. {cause}. The clips that were saved are safe.")


def work_apart(import_id: int) -> None:
    """In a process of its own, so that a decoder that crashes does not take the server with it."""
    with start_apart("work_on_import", import_id, stdout=subprocess.PIPE) as child:
        decoding = set[bytes]()
        for line in child.stdout or ():  # It names each file as it opens it, and again as it closes it.
            decoding ^= {line.strip()}
        status = child.wait()
    # One that was stopped along with the server is left for `tidy_up`.
    if status not in (0, -signal.SIGINT, -signal.SIGTERM):
        logger.error("The process of import %s ended with status %s", import_id, status)
        upload = ClipImport(pk=import_id)
        _give_up(upload, _crashed([path for path in StagedFiles(upload) if quote(path).encode() in decoding]))


def _crashed(suspects: list[str]) -> str:
    if not suspects:
        return "The import crashed, perhaps for lack of memory. The clips that were saved are safe."
    return (
        f"The import crashed while it decoded {', '.join(suspects)}. "
        f"{'One of these' if suspects[1:] else 'That file'} may be damaged, or too large for the memory. "
        "The clips that were saved are safe."
    )


def discard(upload: ClipImport) -> None:
    """Stops the import if it is running. Clips that have gone in stay."""
    import_id = upload.pk
    upload.delete()
    remove_staged(import_id)


def tidy_up() -> list[int]:
    """Drops old uploads, and gives the imports that a dead worker left, to be queued again."""
    staged = staged_import_ids()
    ClipImport.objects.filter(last_active__lt=timezone.now() - KEPT_FOR).delete()
    for import_id in staged - set(ClipImport.objects.values_list("pk", flat=True)):
        remove_staged(import_id)
    again = []
    for upload in ClipImport.objects.filter(state__in=WORKING, last_active__lt=timezone.now() - SILENCE):
        if upload.restarts >= MAX_RESTARTS:
            _give_up(upload, "The worker stopped several times during this import.")
        elif _update(upload, WORKING, restarts=F("restarts") + 1):
            again.append(upload.pk)
    return again
