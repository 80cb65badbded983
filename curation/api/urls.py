from django.urls import include, path

from curation.api import candidates, files, orders

app_name = "curation-api"
resources = [
    path("funnel", candidates.Funnel.as_view()),
    path("candidates", candidates.Candidates.as_view()),
    path("candidates/<int:candidate_id>", candidates.OneCandidate.as_view()),
    path("candidates/<int:candidate_id>/frames/<slug:which>", candidates.CandidateFrame.as_view()),
    path("decisions", candidates.Decisions.as_view()),
    path("take-in", candidates.TakeIn.as_view()),
    path("plans", orders.CurationPlans.as_view()),
    path("runs", orders.CurationRuns.as_view()),
    path("generations", orders.Generations.as_view()),
    path("generations/<int:generation_id>/job", orders.GenerationJob.as_view()),
    path("sources", files.Sources.as_view()),
    path("sources/<int:source_id>", files.OneSource.as_view()),
    path("bundle", files.Bundle.as_view()),
    path("worklist", files.Worklist.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/curation/", include(resources))]
