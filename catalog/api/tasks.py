from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import project_for
from accounts.api.base import ProjectAPIView, valid_data
from accounts.api.projects import CONFIRM
from accounts.models import Role
from catalog import editing
from catalog.api.media import MediaView
from catalog.grid import find_tasks
from catalog.models import Brief, Task, TaskType
from catalog.sending import SentFile
from catalog.views.media import send_reference


class BriefSerializer(serializers.ModelSerializer):
    has_first_frame = serializers.BooleanField(source="first_frame")
    has_last_frame = serializers.BooleanField(source="last_frame")

    class Meta:
        model = Brief
        fields = ["id", "prompt", "rubric", "has_first_frame", "has_last_frame", "written_by", "created"]


class TaskSerializer(serializers.ModelSerializer):
    tags = serializers.DictField(child=serializers.CharField(allow_blank=True))
    brief = BriefSerializer(allow_null=True)

    class Meta:
        model = Task
        fields = ["id", "name", "type", "tags", "hidden", "brief"]


class TaskChangeSerializer(serializers.Serializer):
    name = serializers.CharField()
    type = serializers.ChoiceField(TaskType.choices, required=False)
    prompt = serializers.CharField(required=False, allow_blank=True)
    rubric = serializers.CharField(required=False, allow_blank=True)
    tags = serializers.DictField(child=serializers.CharField(allow_blank=True), required=False)
    hidden = serializers.BooleanField(required=False)


class ReferenceFramesSerializer(serializers.Serializer):
    first_frame = serializers.FileField()
    last_frame = serializers.FileField(required=False)


class Tasks(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = TaskSerializer
    queryset = Task.objects.none()

    def get_queryset(self) -> QuerySet[Task]:
        return find_tasks(self.project, self.request.query_params.get("q", ""))

    @extend_schema(parameters=[OpenApiParameter("q", str, description="Text in the name or the prompt.")])
    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)

    @extend_schema(request=TaskChangeSerializer, responses={201: TaskSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Create a text-to-video task. Giving it reference frames afterwards changes its type."""
        changes = valid_data(TaskChangeSerializer(data=request.data))
        return Response(TaskSerializer(editing.edit_task(Task(project=self.project), changes)).data, 201)


class TaskView(ProjectAPIView):
    def task(self) -> Task:
        return get_object_or_404(self.project.tasks, pk=self.kwargs["task_id"])


class OneTask(TaskView):
    serializer_class = TaskSerializer

    def get(self, request: Request, **arguments: Any) -> Response:
        return Response(TaskSerializer(self.task()).data)

    @extend_schema(request=TaskChangeSerializer)
    def patch(self, request: Request, **arguments: Any) -> Response:
        """A new prompt or rubric makes a new brief. Earlier votes keep the one that they saw."""
        task = self.task()
        changes = valid_data(TaskChangeSerializer(data=request.data, partial=True))
        return Response(TaskSerializer(editing.edit_task(task, changes)).data)

    @extend_schema(parameters=[CONFIRM])
    def delete(self, request: Request, project_id: int, task_id: int) -> Response:
        project_for(request.user, project_id, Role.OWNER)
        editing.delete(self.task(), request.query_params.get("confirm", ""))
        return Response(status=204)


class TaskFrames(TaskView):
    serializer_class = ReferenceFramesSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses=TaskSerializer)
    def put(self, request: Request, **arguments: Any) -> Response:
        """Set the reference frames. One makes the task `kft`, and two make it `flt`."""
        task, frames = self.task(), self.validated()
        type = TaskType.FLT if "last_frame" in frames else TaskType.KFT
        return Response(TaskSerializer(editing.edit_task(task, {**frames, "type": type})).data)


class Briefs(mixins.ListModelMixin, TaskView):
    serializer_class = BriefSerializer
    queryset = Brief.objects.none()

    def get_queryset(self) -> QuerySet[Brief]:
        return self.task().briefs.order_by("-pk")

    def get(self, request: Request, **arguments: Any) -> Response:
        """Every version of the task, the latest first."""
        return self.list(request)


class BriefFrame(MediaView):
    @extend_schema(
        parameters=[OpenApiParameter("which", str, "path", enum=["first", "last"])],
        responses={(200, "image/png"): OpenApiTypes.BINARY, (200, "image/jpeg"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, project_id: int, brief_id: int, which: str) -> SentFile:
        return send_reference(self.project, brief_id, which)
