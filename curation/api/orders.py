from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from accounts.api.base import ProjectAPIView
from curation.api import serializers as s
from curation.generation.shots import attach
from curation.models import Generation
from curation.runs import Plan, make_order, make_plan, start
from judging.api.serializers import RunDetailSerializer
from judging.ledger.background import hand_over
from judging.ledger.runs import Terms


class OrderView(ProjectAPIView):
    serializer_class = s.CurationOrderSerializer

    def plan(self) -> Plan:
        data = self.validated()
        terms = Terms(data["budget"], data["concurrency"], retry_failed=data["retry_failed"], background=True)
        return make_plan(make_order(self.project, user=signed_in(self.request.user), **data), terms)


class CurationPlans(OrderView):
    @extend_schema(responses=s.CurationPlanSerializer)
    def post(self, request: Request, **arguments: Any) -> Response:
        """What an order would cost. Nothing is spent or stored."""
        return Response(s.CurationPlanSerializer(self.plan()).data)


class CurationRuns(OrderView):
    @extend_schema(responses={201: RunDetailSerializer})
    def post(self, request: Request, **arguments: Any) -> Response:
        """Starts a run on the workers. It is followed, paused and resumed under the project's `runs`."""
        hand_over(run := start(self.plan(), signed_in(request.user)))
        return Response(RunDetailSerializer(run).data, 201)


class Generations(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = s.GenerationSerializer
    queryset = Generation.objects.none()

    def get_queryset(self) -> QuerySet[Generation]:
        return self.project.generations.select_related("task", "candidate")

    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)


class GenerationJob(ProjectAPIView):
    serializer_class = s.JobIdSerializer

    @extend_schema(responses={204: None})
    def put(self, request: Request, project_id: int, generation_id: int) -> Response:
        """Gives an unconfirmed job the id that the service lists for it. The next run fetches that job."""
        attach(get_object_or_404(self.project.generations, pk=generation_id), self.validated()["job"])
        return Response(status=204)
