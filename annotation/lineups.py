"""Keeps a study's lineups in step with its tasks and models, and with the catalog."""

from django.db import transaction

from annotation.models import Lineup, Status, Study
from annotation.models.setup import new_stamp
from catalog import selection
from catalog.revision import revision
from ranking.scheduling.chance import draw
from ranking.scheduling.cold_start import cold_start
from ranking.scheduling.constants import read_constants

FOLLOWED = ["brief_id", "clips", "gone", "cold_start", "edition"]


def touch(study: Study) -> None:
    """Makes every process read the set-up again. In a transaction, it also makes other editors wait."""
    study.stamp = new_stamp()
    Study.objects.filter(pk=study.pk).update(stamp=study.stamp)


def follow_catalog(study: Study) -> None:
    if study.status != Status.CLOSED and study.catalog_stamp != revision(study.project_id):
        update_lineups(study)


@transaction.atomic
def update_lineups(study: Study) -> None:
    study.catalog_stamp = revision(study.project_id)
    Study.objects.filter(pk=study.pk).update(catalog_stamp=study.catalog_stamp)
    touch(study)
    briefs = dict(study.tasks.values_list("pk", "brief"))
    models = list(study.video_models.values_list("pk", flat=True))
    chosen = {
        (lineup.task_id, lineup.sample): {clip.id: clip.own_model_id for clip in lineup.clips.values()}
        for lineup in selection.lineups(study.project, study.sampling, tasks=briefs, models=models)
    }
    rows = {(row.task_id, row.sample): row for row in study.lineups.all()}
    new = [
        Lineup(study=study, task_id=task, sample=sample)
        for task, sample in chosen
        if (task, sample) not in rows
    ]
    changed = []
    for row in [*rows.values(), *new]:
        before = [getattr(row, name) for name in FOLLOWED]
        row.brief_id = briefs.get(row.task_id, row.brief_id)
        _seat(study, row, chosen.get((row.task_id, row.sample), {}))
        if row.pk and before != [getattr(row, name) for name in FOLLOWED]:
            changed.append(row)
    Lineup.objects.bulk_create(new)
    Lineup.objects.bulk_update(changed, FOLLOWED, batch_size=100)


def _seat(study: Study, row: Lineup, model_of: dict[int, int]) -> None:
    known = dict(row.clips)
    if set(model_of) - (set(known) - set(row.gone)):
        row.edition += 1
        rounds = read_constants(study.constants).cold_start_rounds
        seed = draw(study.seed, row.task_id, row.sample)
        row.cold_start = [list(pair) for pair in cold_start(list(model_of), rounds, seed, row.cold_start)]
    row.clips = [list(entry) for entry in (known | model_of).items()]
    row.gone = [clip for clip in known if clip not in model_of]
