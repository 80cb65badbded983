from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.api.base import ProjectAPIView
from accounts.errors import UserError
from catalog.api.media import MediaView
from catalog.sending import SentFile
from curation.api import serializers as s
from curation.downloads import send_bundle, send_worklist
from curation.models import Source
from curation.sources import remove_source
from curation.uploads import upload_bundle, upload_source

ZIP = {(200, "application/zip"): OpenApiTypes.BINARY}


class Sources(mixins.ListModelMixin, ProjectAPIView):
    parser_classes = [MultiPartParser]
    queryset = Source.objects.none()

    def get_queryset(self) -> QuerySet[Source]:
        return self.project.sources.order_by("pk")

    def get_serializer_class(self) -> type[BaseSerializer]:
        return s.SourceUploadSerializer if self.request.method == "POST" else s.SourceSerializer

    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)

    @extend_schema(responses={201: s.SourceSerializer})
    def post(self, request: Request, **arguments: Any) -> Response:
        return Response(s.SourceSerializer(upload_source(self.project, **self.validated())).data, 201)


class OneSource(ProjectAPIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, source_id: int) -> Response:
        remove_source(get_object_or_404(self.project.sources, pk=source_id))
        return Response(status=204)


class Bundle(MediaView):
    parser_classes = [MultiPartParser]
    serializer_class = s.BundleUploadSerializer

    @extend_schema(parameters=[OpenApiParameter("clips", bool, default=True)], responses=ZIP)
    def get(self, request: Request, **arguments: Any) -> SentFile:
        if (clips := request.query_params.get("clips", "true").lower()) not in ("true", "false"):
            raise UserError("`clips` is true or false.")
        return send_bundle(self.project, clips == "true")

    @extend_schema(responses={201: s.BundleReceiptSerializer})
    def post(self, request: Request, **arguments: Any) -> Response:
        return Response(upload_bundle(self.project, **self.validated()).counts, 201)


class Worklist(MediaView):
    @extend_schema(responses=ZIP)
    def get(self, request: Request, **arguments: Any) -> SentFile:
        """Prompts, reference frames and configurations, for a generator that VidJury does not call."""
        return send_worklist(self.project)
