from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import project_for
from accounts.api.base import ProjectAPIView, valid_data
from accounts.api.projects import CONFIRM
from accounts.errors import UserError
from accounts.models import Role
from catalog import editing
from catalog.grid import coverage
from catalog.models import VideoModel


class VideoModelSerializer(serializers.ModelSerializer):
    merged_into = serializers.IntegerField(
        source="merged_into_id",
        allow_null=True,
        min_value=1,
        max_value=2**63 - 1,
        help_text="Null undoes a merge.",
    )

    class Meta:
        model = VideoModel
        fields = ["id", "name", "hidden", "merged_into"]


class GapSerializer(serializers.Serializer):
    task = serializers.IntegerField()
    model = serializers.IntegerField()


class Models(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = VideoModelSerializer
    queryset = VideoModel.objects.none()

    def get_queryset(self) -> QuerySet[VideoModel]:
        return self.project.video_models.order_by("pk")

    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)


class OneModel(ProjectAPIView):
    serializer_class = VideoModelSerializer

    def get(self, request: Request, project_id: int, model_id: int) -> Response:
        return Response(VideoModelSerializer(get_object_or_404(self.project.video_models, pk=model_id)).data)

    def patch(self, request: Request, project_id: int, model_id: int) -> Response:
        """Rename, hide or merge."""
        model = get_object_or_404(self.project.video_models, pk=model_id)
        changes = valid_data(VideoModelSerializer(data=request.data, partial=True))
        if "merged_into_id" in changes:
            changes["merged_into"] = self.project.video_models.filter(
                pk=changes["merged_into_id"] or 0
            ).first()
            if changes["merged_into_id"] and not changes["merged_into"]:
                raise UserError("The model to merge into is not in this project.")
        editing.edit_model(model, changes)
        return Response(VideoModelSerializer(model).data)

    @extend_schema(parameters=[CONFIRM])
    def delete(self, request: Request, project_id: int, model_id: int) -> Response:
        project_for(request.user, project_id, Role.OWNER)
        model = get_object_or_404(self.project.video_models, pk=model_id)
        editing.delete(model, request.query_params.get("confirm", ""))
        return Response(status=204)


class MissingClips(ProjectAPIView):
    @extend_schema(responses=GapSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """Each task and model that has no clip."""
        covered = coverage(self.project)
        gaps = [
            {"task": task, "model": model}
            for model in covered.filled
            for task in sorted(covered.missing(model))
        ]
        return self.get_paginated_response(self.paginate_queryset(gaps))
