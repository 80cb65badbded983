from dataclasses import fields

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ProjectAPIView
from ranking.design.scenario import Scenario
from reports.api.results import ResultSerializer
from reports.formats.data import document_json
from reports.planning_form import PlannerForm

NUMBERS = [
    OpenApiParameter(
        each.name,
        {
            "type": "integer" if each.type is int else "number",
            "minimum": each.metadata["low"],
            "maximum": each.metadata["high"],
        },
        description=each.metadata["label"],
    )
    for each in fields(Scenario)
]


class Planner(ProjectAPIView):
    """Precision against votes, hours, calls and dollars for each protocol, by simulation."""

    serializer_class = ResultSerializer

    @extend_schema("planner", [*NUMBERS, OpenApiParameter("pilot", str, description="A study's name.")])
    def get(self, request: Request, project_id: int) -> Response:
        return Response(document_json(PlannerForm(self.project, request.query_params).document()))
