from django.urls import path

from curation.views import review

app_name = "curation"
urlpatterns = [path("projects/<int:project_id>/curation/", review.review, name="review")]
