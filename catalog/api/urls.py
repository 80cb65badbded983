from django.urls import include, path

from catalog.api import aspects, clips, imports, media, merging, models, tasks

app_name = "catalog-api"
in_project = [
    path("tasks", tasks.Tasks.as_view()),
    path("tasks/<int:task_id>", tasks.OneTask.as_view()),
    path("tasks/<int:task_id>/frames", tasks.TaskFrames.as_view()),
    path("tasks/<int:task_id>/briefs", tasks.Briefs.as_view()),
    path("briefs/<int:brief_id>/frames/<str:which>", tasks.BriefFrame.as_view()),
    path("tasks/<int:task_id>/merge", merging.TaskMerge.as_view()),
    path("merge", merging.ProjectMerge.as_view()),
    path("models", models.Models.as_view()),
    path("models/<int:model_id>", models.OneModel.as_view()),
    path("aspects", aspects.Aspects.as_view()),
    path("missing-clips", models.MissingClips.as_view()),
    path("clips", clips.Clips.as_view()),
    path("clips/<int:clip_id>", clips.OneClip.as_view()),
    path("clips/<int:clip_id>/exclusion", clips.ClipExclusion.as_view()),
    path("clips/<int:clip_id>/best", clips.BestClip.as_view()),
    path("clips/<int:clip_id>/video", media.ClipVideo.as_view()),
    path("clips/<int:clip_id>/thumbnail", media.ClipThumbnail.as_view()),
    path("imports", imports.Imports.as_view()),
    path("imports/<int:import_id>", imports.OneImport.as_view()),
    path("imports/<int:import_id>/files", imports.ImportFiles.as_view()),
    path("imports/<int:import_id>/finish", imports.ImportFinish.as_view()),
    path("imports/<int:import_id>/plan", imports.ImportPlan.as_view()),
    path("imports/<int:import_id>/start", imports.ImportStart.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/", include(in_project))]
