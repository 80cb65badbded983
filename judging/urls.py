from django.urls import include, path

from judging.views import calls, judges, runs

app_name = "judging"
pages = [
    path("judges/", judges.judges, name="judges"),
    path("judges/new/", judges.new_judge, name="new-judge"),
    path("judges/<int:judge_id>/", judges.one_judge, name="judge"),
    path("judges/<int:judge_id>/delete/", judges.delete, name="delete"),
    path("judges/<int:judge_id>/test/", calls.trial, name="trial"),
    path("judges/<int:judge_id>/test/media/<int:number>", calls.trial_media, name="trial-media"),
    path("runs/", runs.runs, name="runs"),
    path("runs/new/", runs.plan, name="plan"),
    path("runs/<int:run_id>/", runs.one_run, name="run"),
    path("runs/<int:run_id>/pause/", runs.pause, name="pause"),
    path("runs/<int:run_id>/resume/", runs.resume, name="resume"),
    path("runs/<int:run_id>/cancel/", runs.cancel, name="cancel"),
    path("calls/", calls.calls, name="calls"),
    path("calls/<slug:gives>/<int:call_id>/", calls.one_call, name="call"),
    path("calls/<slug:gives>/<int:call_id>/media/<int:number>", calls.call_media, name="call-media"),
]
urlpatterns = [path("projects/<int:project_id>/", include(pages))]
