from django.urls import path

from annotation.api import studies, voting

app_name = "annotation-api"
STUDIES = "projects/<int:project_id>/studies"
STUDY = f"{STUDIES}/<int:study_id>"
urlpatterns = [
    path("next", voting.Next.as_view(), name="next"),
    path("votes", voting.Votes.as_view(), name="votes"),
    path("undo", voting.Undos.as_view(), name="undo"),
    path("media/<str:handle>", voting.Media.as_view(), name="media"),
    path(STUDIES, studies.Studies.as_view()),
    path(STUDY, studies.OneStudy.as_view()),
    path(f"{STUDY}/annotators", studies.Annotators.as_view()),
    path(f"{STUDY}/annotators/<int:annotator_id>", studies.OneAnnotator.as_view()),
    path(f"{STUDY}/check-pairs", studies.CheckPairs.as_view()),
    path(f"{STUDY}/check-pairs/<int:pair_id>", studies.OneCheckPair.as_view()),
    path(f"{STUDY}/remarks", studies.Remarks.as_view()),
    path(f"{STUDY}/quality", studies.Quality.as_view()),
    path(f"{STUDY}/board", studies.Board.as_view()),
    path(f"{STUDY}/giveaways", studies.Giveaways.as_view()),
    path(f"{STUDY}/precision", studies.Precision.as_view()),
    path(f"{STUDY}/votes.csv", studies.VotesFile.as_view()),
]
