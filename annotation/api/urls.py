from django.urls import path

from annotation.api import voting

app_name = "annotation-api"
urlpatterns = [
    path("next", voting.Next.as_view(), name="next"),
    path("votes", voting.Votes.as_view(), name="votes"),
    path("undo", voting.Undos.as_view(), name="undo"),
    path("media/<str:handle>", voting.Media.as_view(), name="media"),
]
