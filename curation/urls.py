from django.urls import include, path

from curation.views import clips, files, orders, review

app_name = "curation"
pages = [
    path("", review.review, name="review"),
    path("decisions", review.decisions, name="decisions"),
    path("take-in", review.take, name="take-in"),
    path("candidates/<int:candidate_id>/", review.one_candidate, name="candidate"),
    path("candidates/<int:candidate_id>/frames/<slug:which>", review.frame, name="frame"),
    path("generations/<int:generation_id>/video", review.trial, name="trial"),
    path("generations/<int:generation_id>/job", clips.attach_job, name="attach"),
    path("steps/<slug:recipe>/", orders.order, name="order"),
    path("clips/", clips.clips, name="clips"),
    path("clips/<int:clip_id>/overrule", clips.overrule, name="overrule"),
    path("sources/", files.sources, name="sources"),
    path("sources/<int:source_id>/remove", files.remove, name="remove-source"),
    path("bundle/", files.bundle, name="bundle"),
    path("benchmark.zip", files.bundle_file, name="bundle-file"),
    path("work.zip", files.worklist, name="worklist"),
]
urlpatterns = [path("projects/<int:project_id>/curation/", include(pages))]
