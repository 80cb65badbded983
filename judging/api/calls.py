from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import valid_data
from judging.api.judges import JudgeView
from judging.api.serializers import AttemptSerializer, LmmRequestSerializer
from judging.inspection import find_readings, mark_shared, request_behind
from judging.views.calls import send_media


class CallFilterSerializer(s.Serializer):
    task = s.CharField(required=False, allow_blank=True)
    model = s.ListField(child=s.CharField(), required=False, max_length=2)
    failed = s.BooleanField(default=False)


class JudgeCallSerializer(s.Serializer):
    """A pair has `model_b` and `winner`; a single clip has `score`."""

    id = s.IntegerField()
    task = s.CharField(source="brief.task.name")
    model_a = s.CharField(source="clip_a.model.name")
    model_b = s.CharField(source="clip_b.model.name", allow_null=True)
    aspect = s.CharField(allow_blank=True)
    winner = s.CharField(allow_null=True)
    score = s.FloatField(allow_null=True)
    text = s.CharField(source="call.text", help_text="The reply, or why there is none.")
    cost = s.FloatField(allow_null=True)
    shared = s.BooleanField(help_text="An earlier answer came from the same call, and bears its cost.")


class JudgeCallDetailSerializer(JudgeCallSerializer):
    request = s.SerializerMethodField()
    attempts = s.SerializerMethodField()

    @extend_schema_field(LmmRequestSerializer)
    def get_request(self, reading: Any) -> dict[str, Any]:
        return LmmRequestSerializer(request_behind(reading).identity()).data

    @extend_schema_field(AttemptSerializer(many=True))
    def get_attempts(self, reading: Any) -> Any:
        return AttemptSerializer(reading.call.attempts.order_by("pk"), many=True).data


class CallView(JudgeView):
    def readings(self, **filters: Any) -> Any:
        judge = self.judge()
        return find_readings(self.project, judge.gives, judge=judge, **filters)

    def reading(self) -> Any:
        return get_object_or_404(self.readings(), pk=self.kwargs["call_id"])


class Calls(CallView):
    @extend_schema(parameters=[CallFilterSerializer], responses=JudgeCallSerializer(many=True))
    def get(self, request: Request, **arguments: Any) -> Response:
        data = valid_data(CallFilterSerializer(data=request.query_params))
        found = self.readings(task=data.get("task", ""), models=data.get("model"), failed=data["failed"])
        page = mark_shared(self.paginate_queryset(found) or [])
        return self.get_paginated_response(JudgeCallSerializer(page, many=True).data)


class OneCall(CallView):
    @extend_schema(responses=JudgeCallDetailSerializer)
    def get(self, request: Request, **arguments: Any) -> Response:
        return Response(JudgeCallDetailSerializer(mark_shared([self.reading()])[0]).data)


class CallMedia(CallView):
    @extend_schema(responses={(200, "image/jpeg"): bytes, (200, "video/mp4"): bytes})
    def get(self, request: Request, number: int, **arguments: Any) -> HttpResponse:
        """The call's pictures or videos as they were sent, counted from 0."""
        return send_media(request_behind(self.reading()), number)
