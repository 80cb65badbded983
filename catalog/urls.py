from django.urls import include, path

from catalog.views import aspects, clips, imports, media, merging, models, tasks

app_name = "catalog"
in_project = [
    path("clips/", clips.grid, name="clips"),
    path("clips/<int:clip_id>/", clips.clip, name="clip"),
    path("clips/<int:clip_id>/exclude", clips.exclude, name="exclude"),
    path("clips/<int:clip_id>/keep", clips.keep, name="keep"),
    path("clips/<int:clip_id>/video", media.video, name="video"),
    path("clips/<int:clip_id>/thumbnail", media.thumbnail, name="thumbnail"),
    path("briefs/<int:brief_id>/frames/<str:which>", media.reference, name="reference"),
    path("tasks/", tasks.tasks, name="tasks"),
    path("tasks/new", tasks.task, name="new-task"),
    path("tasks/<int:task_id>/", tasks.task, name="task"),
    path("tasks/<int:task_id>/merge", merging.task, name="merge-task"),
    path("tasks/<int:task_id>/hide", tasks.hide, name="hide-task"),
    path("tasks/<int:task_id>/delete", tasks.delete, name="delete-task"),
    path("merge", merging.whole_project, name="merge-project"),
    path("models/", models.models, name="models"),
    path("models/<int:model_id>/", models.model, name="model"),
    path("models/<int:model_id>/delete", models.delete, name="delete-model"),
    path("aspects/", aspects.aspects, name="aspects"),
    path("aspects/write", aspects.aspect, name="aspect"),
    path("imports/", imports.imports, name="import"),
    path("imports/<int:import_id>/", imports.one_import, name="one-import"),
    path("imports/<int:import_id>/pieces", imports.pieces, name="import-pieces"),
    path("imports/<int:import_id>/fix", imports.fix, name="fix-import"),
    path("imports/<int:import_id>/start", imports.start, name="start-import"),
    path("imports/<int:import_id>/discard", imports.drop, name="discard-import"),
]
urlpatterns = [path("projects/<int:project_id>/", include(in_project))]
