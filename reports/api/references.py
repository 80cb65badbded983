from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ProjectAPIView
from reports.models import Reference
from reports.references import review, save_aliases, set_task_type


class ReferenceEntrySerializer(serializers.Serializer):
    name = serializers.CharField()
    rank = serializers.FloatField()
    score = serializers.FloatField(allow_null=True)
    model = serializers.CharField(allow_null=True)
    settled = serializers.BooleanField(help_text="By an equal name, or by a saved alias.")
    suggested = serializers.CharField(allow_null=True, help_text="Counts only once it is saved as an alias.")


class ReferenceSerializer(serializers.ModelSerializer):
    task_type = serializers.RegexField(
        "^(t2v|kft|flt|i2v)$", allow_blank=True, help_text="Blank for all tasks."
    )
    entries = serializers.SerializerMethodField()

    class Meta:
        model = Reference
        fields = ["id", "name", "task_type", "entries"]
        read_only_fields = ["name"]

    @extend_schema_field(ReferenceEntrySerializer(many=True))
    def get_entries(self, reference: Reference) -> list[dict[str, Any]]:
        return list(map(asdict, review(reference)))


class AliasSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=500, help_text="As an outside ranking spells it.")
    model = serializers.CharField(allow_null=True, help_text="Null for a model that the project lacks.")


class References(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = ReferenceSerializer
    queryset = Reference.objects.none()

    def get_queryset(self) -> QuerySet[Reference]:
        return self.project.references.order_by("name")

    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)


class OneReference(ProjectAPIView):
    serializer_class = ReferenceSerializer

    def put(self, request: Request, project_id: int, reference_id: int) -> Response:
        reference = get_object_or_404(self.project.references, pk=reference_id)
        set_task_type(reference, self.validated()["task_type"])
        return Response(ReferenceSerializer(reference).data)

    def delete(self, request: Request, project_id: int, reference_id: int) -> Response:
        get_object_or_404(self.project.references, pk=reference_id).delete()
        return Response(status=204)


class Aliases(ProjectAPIView):
    serializer_class = AliasSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request, project_id: int) -> Response:
        """Says which model an outside name means, in every outside ranking of the project."""
        alias = self.validated()
        save_aliases(self.project, {alias["name"]: alias["model"]})
        return Response(status=204)
