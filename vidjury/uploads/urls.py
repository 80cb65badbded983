from django.urls import path

from vidjury.uploads import api, pages

app_name = "uploads"
urlpatterns = [
    path("projects/<int:project_id>/tables/", pages.upload_table, name="table"),
    path("api/v1/projects/<int:project_id>/tables", api.Tables.as_view()),
]
