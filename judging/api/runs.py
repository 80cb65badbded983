from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from accounts.api.base import ProjectAPIView
from accounts.errors import UserError
from judging.api.serializers import PlanSerializer, RunDetailSerializer, RunSerializer
from judging.designs import DESIGNS, MOST_ANCHORS, Scope
from judging.finding import judges_of
from judging.ledger.background import hand_over
from judging.ledger.runs import (
    DEFAULT_CONCURRENCY,
    MOST_CONCURRENCY,
    Terms,
    cancel_run,
    pause_run,
    resume_run,
)
from judging.models import Run
from judging.plans import Plan, make_plan
from judging.runs import start_judging
from ranking.design.goal import AIM_CHOICES, Goal


def _ids(**options: Any) -> s.ListField:
    return s.ListField(child=s.IntegerField(), min_length=1, **options)


class RunBudgetSerializer(s.Serializer):
    budget = s.FloatField(
        min_value=0, allow_null=True, help_text="Dollars for the whole run; null for no limit."
    )


class RunOrderSerializer(s.Serializer):
    judges = _ids()
    design = s.ChoiceField(list(DESIGNS), default="full")
    tasks = _ids(allow_null=True, default=None)
    models = _ids(allow_null=True, default=None)
    first_tasks = s.IntegerField(min_value=1, max_value=10**9, allow_null=True, default=None)
    anchors = s.IntegerField(min_value=1, max_value=MOST_ANCHORS, default=1, help_text="From each tier.")
    aim = s.ChoiceField(AIM_CHOICES, default=Goal.aim, help_text="Of the design adaptive.")
    top = s.IntegerField(min_value=1, max_value=10**6, default=Goal.top)
    aim_model = s.IntegerField(allow_null=True, default=None)
    precision = s.FloatField(allow_null=True, default=None, help_text="Stop at ± this many Elo.")
    budget = s.FloatField(min_value=0, allow_null=True, default=None)
    concurrency = s.IntegerField(min_value=1, max_value=MOST_CONCURRENCY, default=DEFAULT_CONCURRENCY)
    batch = s.BooleanField(default=False)
    retry_failed = s.BooleanField(default=False)


class RunView(ProjectAPIView):
    serializer_class: type[s.Serializer] = RunOrderSerializer
    queryset = Run.objects.none()

    def get_queryset(self) -> QuerySet[Run]:
        return self.project.runs.defer("spec").order_by("-pk")

    def run(self) -> Run:
        return get_object_or_404(self.get_queryset(), pk=self.kwargs["run_id"])

    def plan(self) -> Plan:
        data, known = self.validated(), judges_of(self.project).in_bulk()
        if unknown := set(data["judges"]) - known.keys():
            raise UserError(f"There is no judge with the id {min(unknown)}.")
        goal = Goal(data["aim"], data["top"], data["aim_model"], data["precision"])
        scope = Scope(
            data["design"], data["tasks"], data["models"], data["first_tasks"], data["anchors"], goal
        )
        terms = Terms(
            data["budget"], data["concurrency"], data["batch"], data["retry_failed"], background=True
        )
        return make_plan(self.project, [known[pk] for pk in data["judges"]], scope, terms)


def _handed_over(run: Run, status: int = 200) -> Response:
    hand_over(run)
    return Response(RunDetailSerializer(run).data, status)


class Plans(RunView):
    @extend_schema(responses=PlanSerializer)
    def post(self, request: Request, **arguments: Any) -> Response:
        """What a run would cost. Nothing is spent or stored."""
        return Response(PlanSerializer(self.plan()).data)


class Runs(mixins.ListModelMixin, RunView):
    def get_serializer_class(self) -> type[s.Serializer]:
        return RunOrderSerializer if self.request.method == "POST" else RunSerializer

    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)

    @extend_schema(responses={201: RunDetailSerializer})
    def post(self, request: Request, **arguments: Any) -> Response:
        """Starts a run on the workers, or takes up an unfinished one of the same work."""
        return _handed_over(start_judging(self.plan(), signed_in(request.user)), 201)


class OneRun(RunView):
    @extend_schema(responses=RunDetailSerializer)
    def get(self, request: Request, **arguments: Any) -> Response:
        return Response(RunDetailSerializer(self.run()).data)


class Pause(RunView):
    @extend_schema(request=None, responses=RunDetailSerializer)
    def post(self, request: Request, **arguments: Any) -> Response:
        pause_run(run := self.run())
        return _handed_over(run)


class Resume(RunView):
    serializer_class = RunBudgetSerializer

    @extend_schema(responses=RunDetailSerializer)
    def post(self, request: Request, **arguments: Any) -> Response:
        resume_run(run := self.run(), self.validated()["budget"])
        return _handed_over(run)


class Cancel(RunView):
    @extend_schema(request=None, responses=RunDetailSerializer)
    def post(self, request: Request, **arguments: Any) -> Response:
        cancel_run(run := self.run())
        return _handed_over(run)
