from django.urls import path

from annotation.room import joining, steps, views

app_name = "room"
urlpatterns = [
    path("vote/<str:key>/", views.room, name="room"),
    path("vote/<str:key>/steps", steps.step, name="steps"),
    path("vote/<str:key>/ending", views.ending, name="ending"),
    path("vote/<str:key>/media/<str:handle>", views.media, name="media"),
    path("join/<str:open_key>/", joining.join_study, name="join"),
]
