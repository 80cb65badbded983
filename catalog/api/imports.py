from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ProjectAPIView
from catalog.api.import_serializers import (
    ClipImportSerializer,
    ImportOptionsSerializer,
    ImportPlanSerializer,
    PiecesSerializer,
)
from catalog.importing.outcomes import describe
from catalog.importing.staging import receive
from catalog.importing.uploads import discard, plan_upload, set_options
from catalog.models import ClipImport
from catalog.tasks import finish_upload, start_import


class Imports(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = ClipImportSerializer
    queryset = ClipImport.objects.none()

    def get_queryset(self) -> QuerySet[ClipImport]:
        return self.project.clip_imports.order_by("-pk")

    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)

    @extend_schema(request=None, responses={201: ClipImportSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Open an import. Send its files, finish, look at the plan, and start."""
        return Response(ClipImportSerializer(self.project.clip_imports.create()).data, 201)


class ImportView(ProjectAPIView):
    def upload(self) -> ClipImport:
        return get_object_or_404(self.project.clip_imports, pk=self.kwargs["import_id"])


class OneImport(ImportView):
    serializer_class = ImportOptionsSerializer

    @extend_schema(responses=ClipImportSerializer)
    def get(self, request: Request, **arguments: Any) -> Response:
        return Response(ClipImportSerializer(self.upload()).data)

    @extend_schema(responses=ClipImportSerializer)
    def patch(self, request: Request, **arguments: Any) -> Response:
        """Say how the files are to be read. An empty value leaves it to be worked out."""
        set_options(upload := self.upload(), self.validated())
        return Response(ClipImportSerializer(upload).data)

    def delete(self, request: Request, **arguments: Any) -> Response:
        """Stop the import and drop its files. Clips that have gone in stay."""
        discard(self.upload())
        return Response(status=204)


class ImportFiles(ImportView):
    serializer_class = PiecesSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses={204: None})
    def post(self, request: Request, **arguments: Any) -> Response:
        """Send videos, prompts, pictures or zips. Sending a piece again is safe."""
        receive(self.upload(), self.validated()["pieces"])
        return Response(status=204)


class ImportFinish(ImportView):
    @extend_schema(request=None, responses={202: ClipImportSerializer})
    def post(self, request: Request, **arguments: Any) -> Response:
        """Say that every file has been sent. The import is `ready` once zips are unpacked."""
        finish_upload(upload := self.upload())
        return Response(ClipImportSerializer(upload).data, 202)


class ImportPlan(ImportView):
    serializer_class = ImportPlanSerializer

    def get(self, request: Request, **arguments: Any) -> Response:
        """What would be imported. Where that is not certain, a 400 names the option that settles it."""
        return Response(ImportPlanSerializer(describe(self.project, plan_upload(self.upload()))).data)


class ImportStart(ImportView):
    @extend_schema(request=None, responses={202: ClipImportSerializer})
    def post(self, request: Request, **arguments: Any) -> Response:
        start_import(upload := self.upload())
        return Response(ClipImportSerializer(upload).data, 202)
