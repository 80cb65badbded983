from django.urls import path

from annotation.views import checks, progress, studies

app_name = "annotation"
STUDIES = "projects/<int:project_id>/studies"
STUDY = f"{STUDIES}/<int:study_id>"
urlpatterns = [
    path(f"{STUDIES}/", studies.studies, name="studies"),
    path(f"{STUDIES}/new/", studies.new, name="new"),
    path(f"{STUDY}/", progress.overview, name="study"),
    path(f"{STUDY}/board/", progress.board, name="board"),
    path(f"{STUDY}/vote/", progress.vote, name="vote"),
    path(f"{STUDY}/annotators/<int:annotator_id>/", progress.annotator, name="annotator"),
    path(f"{STUDY}/quality/", progress.quality, name="quality"),
    path(f"{STUDY}/remarks/", progress.reports, name="remarks"),
    path(f"{STUDY}/checks/", checks.checks, name="checks"),
    path(f"{STUDY}/checks/<int:pair_id>/retire/", checks.retire, name="retire"),
    path(f"{STUDY}/settings/", studies.settings, name="settings"),
    path(f"{STUDY}/status/", studies.set_status, name="status"),
    path(f"{STUDY}/delete/", studies.delete, name="delete"),
    path(f"{STUDY}/votes.csv", studies.votes_file, name="votes"),
]
