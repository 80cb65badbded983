"""The researcher's API for studies."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins
from rest_framework.fields import BooleanField
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import project_for
from accounts.api.base import ProjectAPIView, valid_data
from accounts.api.projects import CONFIRM
from accounts.errors import UserError
from accounts.models import Project, Role
from annotation.api import study_serializers as s
from annotation.board import board_columns, board_rows, remarks
from annotation.check_pairs import add_check_pair, check_pairs_of, retire_check_pair
from annotation.choosing import choose_tasks
from annotation.exports import download
from annotation.giveaways import giveaways
from annotation.models import Annotator, CheckPair, Study, Vote
from annotation.people import change_annotator, invite
from annotation.precision import nearness
from annotation.quality import quality_table
from annotation.studies import change_study, create_study, delete_study, studies_of, study_in


def _with_rows(project: Project, body: dict[str, Any]) -> dict[str, Any]:
    """The body, with the project's tasks and models in place of their ids."""
    tables: dict[str, Any] = {"tasks": project.tasks, "models": project.video_models}
    for name, table in tables.items():
        if name in body:
            rows = table.in_bulk()
            if unknown := [pk for pk in body[name] if pk not in rows]:
                raise UserError(f"The project has no {name[:-1]} with id {unknown[0]}.")
            body[name] = [rows[pk] for pk in body[name]]
    if body.get("aim_model"):
        body["aim_model"] = _with_rows(project, {"models": [body["aim_model"]]})["models"][0]
    return body


class Studies(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = s.StudySerializer
    queryset = Study.objects.none()

    def get_queryset(self) -> QuerySet[Study]:
        return studies_of(self.project).prefetch_related("tasks", "video_models")

    def get(self, request: Request, project_id: int) -> Response:
        return self.list(request)

    @extend_schema(request=s.NewStudySerializer, responses={201: s.StudySerializer})
    def post(self, request: Request, project_id: int) -> Response:
        body = _with_rows(self.project, valid_data(s.NewStudySerializer(data=request.data)))
        tasks = choose_tasks(
            self.project, body.pop("tasks", ()), body.pop("tags", ()), body.pop("sample", None)
        )
        return Response(self.get_serializer(create_study(self.project, tasks=tasks, **body)).data, 201)


class StudyView(ProjectAPIView):
    study: Study

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.study = study_in(self.project, kwargs["study_id"])


class StudyList(mixins.ListModelMixin, StudyView):
    def get(self, request: Request, **ids: int) -> Response:
        return self.list(request)


class OneStudy(StudyView):
    serializer_class = s.StudySerializer

    def get(self, request: Request, **ids: int) -> Response:
        return Response(self.get_serializer(self.study).data)

    @extend_schema(request=s.StudyChangeSerializer)
    def patch(self, request: Request, **ids: int) -> Response:
        body = valid_data(s.StudyChangeSerializer(data=request.data, partial=True))
        change_study(self.study, **_with_rows(self.project, body))
        return self.get(request)

    @extend_schema(parameters=[CONFIRM])
    def delete(self, request: Request, **ids: int) -> Response:
        project_for(request.user, self.project.pk, Role.OWNER)
        delete_study(self.study, request.query_params.get("confirm", ""))
        return Response(status=204)


class Annotators(StudyList):
    serializer_class = s.AnnotatorSerializer
    queryset = Annotator.objects.none()

    def get_queryset(self) -> QuerySet[Annotator]:
        return self.study.annotators.order_by("pk")

    @extend_schema(responses={201: s.AnnotatorSerializer})
    def post(self, request: Request, **ids: int) -> Response:
        return Response(self.get_serializer(invite(self.study, self.validated()["name"])).data, 201)


class OneAnnotator(StudyView):
    serializer_class = s.AnnotatorChangeSerializer

    @extend_schema(responses=s.AnnotatorSerializer)
    def patch(self, request: Request, annotator_id: int, **ids: int) -> Response:
        annotator = get_object_or_404(self.study.annotators, pk=annotator_id)
        change_annotator(annotator, **self.validated())
        return Response(s.AnnotatorSerializer(annotator, context={"request": request}).data)


class CheckPairs(StudyList):
    serializer_class = s.CheckPairSerializer
    queryset = CheckPair.objects.none()

    def get_queryset(self) -> QuerySet[CheckPair]:
        return check_pairs_of(self.study)

    def post(self, request: Request, **ids: int) -> Response:
        body = {name.removesuffix("_id"): value for name, value in self.validated().items()}
        return Response(self.get_serializer(add_check_pair(self.study, **body)).data, 201)


class OneCheckPair(StudyView):
    serializer_class = s.CheckPairSerializer

    def delete(self, request: Request, pair_id: int, **ids: int) -> Response:
        retire_check_pair(get_object_or_404(check_pairs_of(self.study), pk=pair_id))
        return Response(status=204)


class Remarks(StudyList):
    """Skips, broken clips and notes."""

    serializer_class = s.RemarkSerializer
    queryset = Vote.objects.none()

    def get_queryset(self) -> QuerySet[Vote]:
        return remarks(self.study)


class Quality(StudyView):
    @extend_schema(responses=s.QualitySerializer(many=True))
    def get(self, request: Request, **ids: int) -> Response:
        page = self.paginate_queryset(quality_table(self.study))
        return self.get_paginated_response(s.QualitySerializer(page, many=True).data)


class Board(StudyView):
    @extend_schema(responses=s.BoardRowSerializer(many=True))
    def get(self, request: Request, **ids: int) -> Response:
        page = self.paginate_queryset(self.study.annotators.order_by("pk")) or []
        rows = board_rows(self.study, page, board_columns(self.study))
        return self.get_paginated_response(s.BoardRowSerializer(rows, many=True).data)


class Precision(StudyView):
    """How near an `efficient` study is to its end."""

    serializer_class = s.NearnessSerializer

    def get(self, request: Request, **ids: int) -> Response:
        if not (found := nearness(self.study)):
            raise UserError("Only an efficient study with pairs to vote on follows its precision.")
        return Response(self.get_serializer(found).data)


class Giveaways(StudyView):
    serializer_class = s.GiveawaysSerializer

    def get(self, request: Request, **ids: int) -> Response:
        return Response({"warnings": giveaways(self.study)})


class VotesFile(StudyView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # Clients may accept only CSV.

    @extend_schema(
        parameters=[OpenApiParameter("all", bool, description="Also the votes that do not count.")],
        responses={(200, "text/csv"): OpenApiTypes.STR},
    )
    def get(self, request: Request, **ids: int) -> HttpResponse:
        return download(self.study, BooleanField().run_validation(request.query_params.get("all", False)))
