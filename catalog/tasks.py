from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task

from catalog.importing.uploads import begin_import, begin_unpacking, tidy_up, work_apart, work_on
from catalog.models import ClipImport, ImportState


@db_task()
def advance_import(import_id: int) -> None:
    decodes = ClipImport.objects.filter(pk=import_id, state=ImportState.IMPORTING).exists()
    (work_apart if decodes else work_on)(import_id)


@db_periodic_task(crontab())
def resume_imports() -> None:
    for import_id in tidy_up():
        advance_import(import_id)


def finish_upload(upload: ClipImport) -> None:
    if begin_unpacking(upload):
        advance_import(upload.pk)
    upload.refresh_from_db()


def start_import(upload: ClipImport) -> None:
    if begin_import(upload):
        advance_import(upload.pk)
    upload.refresh_from_db()
