from huey import crontab
from huey.contrib.djhuey import db_periodic_task, db_task


@db_task()
def build_report(build_id: int) -> None:
    from reports.builds import run_apart

    run_apart(build_id)


@db_periodic_task(crontab())
def recover_reports() -> None:
    from reports.builds import recover

    for build_id in recover():
        build_report(build_id)
