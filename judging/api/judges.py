from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from accounts.api.base import ProjectAPIView, valid_data
from accounts.api.projects import CONFIRM
from catalog.models import Sampling
from judging.api.serializers import JudgeSerializer, StandingSerializer, TrialSerializer
from judging.finding import judges_of
from judging.judges import ACCOUNT, FIXED, add_judge, delete_judge, edit_judge
from judging.models import Judge, Mode
from judging.progress import standings
from judging.providers.endpoint import REASONING
from judging.trial import try_judge


class JudgeSettingsSerializer(s.ModelSerializer):
    model = s.CharField(max_length=500, help_text="PROVIDER:MODEL. Only owners of the server can use local:.")
    base_url = s.CharField(required=False, allow_blank=True, help_text="Only for owners of the server.")
    name = s.CharField(max_length=200)
    mode = s.ChoiceField(Mode.choices, required=False)
    aspects = s.ListField(child=s.CharField(max_length=200), required=False, help_text="Keys, or `all`.")
    reasoning = s.ChoiceField(REASONING, required=False)
    sampling = s.ChoiceField(Sampling.choices, required=False)

    class Meta:
        model = Judge
        fields = ["name", *FIXED[1:], *ACCOUNT]
        validators: list[Any] = []


class JudgeView(ProjectAPIView):
    serializer_class = JudgeSettingsSerializer
    queryset = Judge.objects.none()

    def get_queryset(self) -> QuerySet[Judge]:
        return judges_of(self.project)

    def judge(self) -> Judge:
        return get_object_or_404(self.get_queryset(), pk=self.kwargs["judge_id"])


class Judges(mixins.ListModelMixin, JudgeView):
    def get_serializer_class(self) -> type[s.ModelSerializer]:
        return JudgeSettingsSerializer if self.request.method == "POST" else JudgeSerializer

    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)

    @extend_schema(responses={201: JudgeSerializer})
    def post(self, request: Request, **arguments: Any) -> Response:
        return Response(
            JudgeSerializer(add_judge(user=signed_in(request.user), **self.validated())).data, 201
        )


class OneJudge(JudgeView):
    @extend_schema(responses=JudgeSerializer)
    def get(self, request: Request, **arguments: Any) -> Response:
        return Response(JudgeSerializer(self.judge()).data)

    @extend_schema(responses={200: JudgeSerializer, 201: JudgeSerializer})
    def patch(self, request: Request, **arguments: Any) -> Response:
        """Once a judge has run, a change that could alter its answers makes a new version, with 201."""
        judge, changes = self.judge(), valid_data(self.get_serializer(data=request.data, partial=True))
        saved = edit_judge(judge, user=signed_in(request.user), **changes)
        return Response(JudgeSerializer(saved).data, 200 if saved == judge else 201)

    @extend_schema(parameters=[CONFIRM])
    def delete(self, request: Request, **arguments: Any) -> Response:
        delete_judge(self.judge(), request.query_params.get("confirm", ""), signed_in(request.user))
        return Response(status=204)


class JudgeStanding(JudgeView):
    @extend_schema(responses=StandingSerializer)
    def get(self, request: Request, **arguments: Any) -> Response:
        """The judge's answers, failures, cost and position bias in this project."""
        return Response(StandingSerializer(standings(self.project, [self.judge()])[0]).data)


class JudgeTest(JudgeView):
    @extend_schema(request=None, responses=TrialSerializer)
    def post(self, request: Request, **arguments: Any) -> Response:
        """Makes one call."""
        return Response(TrialSerializer(try_judge(self.project, self.judge(), signed_in(request.user))).data)
