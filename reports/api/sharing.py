from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ProjectAPIView
from accounts.models import Role
from catalog.api.media import MediaView
from reports.builds import request_build
from reports.items import RANKED, WHOLE_REPORT
from reports.models import Build, Publication
from reports.options import HELP, REPEATED, Options
from reports.publishing import public_link, publish
from reports.views.sharing import zip_response


def _options_field(title: str, names: Sequence[str], **settings: Any) -> Any:
    def field(name: str) -> serializers.Field:
        if name in REPEATED:
            return serializers.ListField(child=serializers.CharField(), required=False, help_text=HELP[name])
        return serializers.CharField(required=False, allow_blank=True, help_text=HELP[name])

    return inline_serializer(title, {name: field(name) for name in names}, required=False, **settings)


class ReportSerializer(serializers.ModelSerializer):
    options = _options_field("ReportOptions", WHOLE_REPORT)
    state = serializers.CharField(read_only=True, help_text="waiting, running, done or failed.")

    class Meta:
        model = Build
        fields = ["id", "options", "state", "error", "created"]
        read_only_fields = ["error", "created"]


class PublicationSerializer(serializers.ModelSerializer):
    options = _options_field("LeaderboardOptions", RANKED, write_only=True)
    link = serializers.SerializerMethodField()

    class Meta:
        model = Publication
        fields = ["id", "title", "options", "link", "created"]
        read_only_fields = ["created"]

    def get_link(self, publication: Publication) -> str:
        return public_link(publication, self.context["request"])


class Reports(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = ReportSerializer
    queryset = Build.objects.none()

    def get_queryset(self) -> QuerySet[Build]:
        return self.project.report_builds.order_by("-pk")

    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)

    @extend_schema(responses={202: ReportSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Starts building the whole report."""
        build = request_build(self.project, Options.of(self.validated().get("options", {})))
        return Response(ReportSerializer(build).data, 202)


class ReportZip(MediaView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, project_id: int, report_id: int) -> HttpResponseBase:
        return zip_response(self.project, report_id)


class Publications(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = PublicationSerializer
    queryset = Publication.objects.none()
    role_to_write = Role.OWNER

    def get_queryset(self) -> QuerySet[Publication]:
        return self.project.publications.order_by("-pk").defer("html", "document", "figures")

    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)

    @extend_schema(responses={201: PublicationSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Freezes a leaderboard at a link that needs no account."""
        given = self.validated()
        publication = publish(self.project, given["title"], Options.of(given.get("options", {})))
        return Response(self.get_serializer(publication).data, 201)


class OnePublication(ProjectAPIView):
    serializer_class = PublicationSerializer
    role_to_write = Role.OWNER

    def delete(self, request: Request, project_id: int, publication_id: int) -> Response:
        get_object_or_404(self.project.publications, pk=publication_id).delete()
        return Response(status=204)
