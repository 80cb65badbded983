import polars as pl
from django.http import HttpResponse
from django.utils.text import slugify

from annotation.models import Study
from annotation.records import study_votes
from catalog.files.writing import frame_csv, votes_csv


def export_frame(study: Study, everything: bool) -> pl.DataFrame:
    """By default, only votes that rank a pair, so that any tool can read the file."""
    votes = study_votes(study, everything)
    return votes if everything else votes.filter(pl.col("winner") != "unanswered")


def export_csv(study: Study, everything: bool) -> str:
    votes = export_frame(study, everything)
    return frame_csv(votes.rename({"rater": "annotator"})) if everything else votes_csv(votes)


def download(study: Study, everything: bool) -> HttpResponse:
    name = "-".join(
        [slugify(study.name), *["simulated"] * study.simulated, *["all"] * everything, "votes.csv"]
    )
    headers = {"Content-Disposition": f'attachment; filename="{name.lstrip("-")}"'}
    return HttpResponse(
        export_csv(study, everything), content_type="text/csv; charset=utf-8", headers=headers
    )
