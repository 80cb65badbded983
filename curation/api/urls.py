from django.urls import URLPattern

app_name = "curation-api"
urlpatterns: list[URLPattern] = []
