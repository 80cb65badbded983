import polars as pl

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
