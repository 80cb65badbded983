from django.urls import path

from reports.views import items, planner, references, sharing

app_name = "reports"
P = "projects/<int:project_id>"
urlpatterns = [
    path(f"{P}/results/", items.page, name="results"),
    path(f"{P}/results/<slug:item>/", items.page, name="item"),
    path(f"{P}/results/<slug:item>.json", items.as_json, name="json"),
    path(f"{P}/results/<slug:item>/<slug:name>.<slug:format>", items.download, name="file"),
    path(f"{P}/results/<slug:item>/<slug:name>/<slug:digest>.svg", items.chart, name="chart"),
    path(f"{P}/planner/", planner.page, name="planner"),
    path(f"{P}/planner/<slug:name>/", planner.choice, name="planner-choice"),
    path(f"{P}/planner/<slug:name>/chart.svg", planner.chart, name="planner-chart"),
    path(f"{P}/planner/<slug:name>.<slug:format>", planner.download, name="planner-file"),
    path(f"{P}/references/", references.listing, name="references"),
    path(f"{P}/references/<int:reference_id>/", references.save, name="save-reference"),
    path(f"{P}/references/<int:reference_id>/delete/", references.delete, name="delete-reference"),
    path(f"{P}/share/", sharing.page, name="share"),
    path(f"{P}/reports/", sharing.build, name="build"),
    path(f"{P}/reports/<int:report_id>.zip", sharing.download, name="zip"),
    path(f"{P}/publications/", sharing.publish, name="publish"),
    path(f"{P}/publications/<int:publication_id>/withdraw/", sharing.withdraw, name="withdraw"),
    path("public/<slug:key>/", sharing.public_page, name="public"),
    path("public/<slug:key>/leaderboard.json", sharing.public_json, name="public-json"),
    path("public/<slug:key>/<slug:name>.svg", sharing.public_figure, name="public-figure"),
]
