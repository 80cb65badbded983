from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import project_named
from accounts.api.base import ProjectAPIView
from accounts.models import Role
from catalog.api.tasks import TaskView
from catalog.merging import merge_project, merge_task


class MergeSerializer(serializers.Serializer):
    into = serializers.CharField(help_text="The name of the task or project that takes the clips.")


class TaskMerge(TaskView):
    serializer_class = MergeSerializer

    @extend_schema(responses={204: None})
    def post(self, request: Request, **arguments: int) -> Response:
        """Copy the task's clips to another task, and hide it."""
        merge_task(self.task(), self.validated()["into"])
        return Response(status=204)


class ProjectMerge(ProjectAPIView):
    serializer_class = MergeSerializer
    role_to_write = Role.OWNER

    @extend_schema(responses={204: None})
    def post(self, request: Request, project_id: int) -> Response:
        """Copy the project's tasks and clips to another project, and hide it."""
        merge_project(self.project, project_named(request.user, self.validated()["into"]))
        return Response(status=204)
