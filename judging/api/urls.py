from django.urls import URLPattern

app_name = "judging-api"
urlpatterns: list[URLPattern] = []
