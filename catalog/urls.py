from django.urls import path

from catalog.views import media

app_name = "catalog"
P = "projects/<int:project_id>"
urlpatterns = [
    path(f"{P}/clips/<int:clip_id>/video", media.video, name="video"),
    path(f"{P}/clips/<int:clip_id>/thumbnail", media.thumbnail, name="thumbnail"),
    path(f"{P}/briefs/<int:brief_id>/frames/<str:which>", media.reference, name="reference"),
]
