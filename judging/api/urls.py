from django.urls import include, path

from judging.api import calls, judges, runs

app_name = "judging-api"
resources = [
    path("judges", judges.Judges.as_view()),
    path("judges/<int:judge_id>", judges.OneJudge.as_view()),
    path("judges/<int:judge_id>/standing", judges.JudgeStanding.as_view()),
    path("judges/<int:judge_id>/test", judges.JudgeTest.as_view()),
    path("judges/<int:judge_id>/calls", calls.Calls.as_view()),
    path("judges/<int:judge_id>/calls/<int:call_id>", calls.OneCall.as_view()),
    path("judges/<int:judge_id>/calls/<int:call_id>/media/<int:number>", calls.CallMedia.as_view()),
    path("plans", runs.Plans.as_view()),
    path("runs", runs.Runs.as_view()),
    path("runs/<int:run_id>", runs.OneRun.as_view()),
    path("runs/<int:run_id>/pause", runs.Pause.as_view()),
    path("runs/<int:run_id>/resume", runs.Resume.as_view()),
    path("runs/<int:run_id>/cancel", runs.Cancel.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/", include(resources))]
