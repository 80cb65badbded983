from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ProjectAPIView
from catalog.aspects.finding import guidelines_of
from catalog.aspects.writing import LONGEST, save_aspect


class AspectSerializer(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    group = serializers.CharField(allow_blank=True)
    description = serializers.CharField()
    question = serializers.CharField()
    amount = serializers.BooleanField(help_text="Whether it measures how much, rather than how well.")
    reads_prompt = serializers.BooleanField()
    good_bad = serializers.BooleanField()
    version_id = serializers.IntegerField(allow_null=True, help_text="Null for a built-in wording.")


class AspectWordingSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    description = serializers.CharField(max_length=LONGEST["description"], required=False)
    question = serializers.CharField(max_length=LONGEST["question"], required=False)
    reads_prompt = serializers.BooleanField(required=False)
    good_bad = serializers.BooleanField(required=False)


class Aspects(ProjectAPIView):
    serializer_class = AspectWordingSerializer

    @extend_schema(responses=AspectSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        aspects: Any = list(guidelines_of(self.project).values())
        return self.get_paginated_response(AspectSerializer(self.paginate_queryset(aspects), many=True).data)

    @extend_schema(responses=AspectSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Adds an aspect, which needs a description and a question, or makes a new version of one."""
        return Response(AspectSerializer(save_aspect(self.project, **self.validated())).data)
