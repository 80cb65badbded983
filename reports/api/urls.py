from django.urls import path

from reports.api import planner, references, results, sharing
from reports.items import ITEMS

app_name = "reports-api"
P = "projects/<int:project_id>"
urlpatterns = [
    *(path(f"{P}/results/{item.name}", results.result_view(item)) for item in ITEMS.values()),
    path(f"{P}/results/<slug:item>/<slug:name>.<slug:suffix>", results.ResultFile.as_view()),
    path(f"{P}/planner", planner.Planner.as_view()),
    path(f"{P}/references", references.References.as_view()),
    path(f"{P}/references/<int:reference_id>", references.OneReference.as_view()),
    path(f"{P}/aliases", references.Aliases.as_view()),
    path(f"{P}/reports", sharing.Reports.as_view()),
    path(f"{P}/reports/<int:report_id>/zip", sharing.ReportZip.as_view()),
    path(f"{P}/publications", sharing.Publications.as_view()),
    path(f"{P}/publications/<int:publication_id>", sharing.OnePublication.as_view()),
]
