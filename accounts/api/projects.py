from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import projects_of, signed_in
from accounts.api.base import ProjectAPIView
from accounts.invitations import invite_member
from accounts.links import absolute_link
from accounts.models import Membership, Project, Role
from accounts.projects import create_project, delete_project, hide_project, rename_project, set_role

CONFIRM = OpenApiParameter("confirm", str, required=True, description="The name of what is deleted.")


class ProjectSerializer(serializers.ModelSerializer):
    class Meta:
        model = Project
        fields = ["id", "name", "hidden", "simulated", "created"]
        read_only_fields = ["simulated", "created"]
        extra_kwargs: dict[str, Any] = {"name": {"validators": []}}  # A project may keep its own name.


class MemberSerializer(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Membership
        fields = ["id", "username", "role"]


class MemberInvitationSerializer(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices)
    link = serializers.CharField(read_only=True)


class Projects(generics.ListCreateAPIView):
    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return projects_of(self.request.user)

    def perform_create(self, serializer: serializers.BaseSerializer) -> None:
        project = create_project(serializer.validated_data["name"], signed_in(self.request.user))
        hide_project(project, serializer.validated_data.get("hidden", False))
        serializer.instance = project


class OneProject(ProjectAPIView):
    serializer_class = ProjectSerializer
    role_to_write = Role.OWNER

    def get(self, request: Request, project_id: int) -> Response:
        return Response(ProjectSerializer(self.project).data)

    def put(self, request: Request, project_id: int) -> Response:
        changes = self.validated()
        rename_project(self.project, changes["name"])
        hide_project(self.project, changes.get("hidden", self.project.hidden))
        return self.get(request, project_id)

    @extend_schema(parameters=[CONFIRM])
    def delete(self, request: Request, project_id: int) -> Response:
        delete_project(self.project, request.query_params.get("confirm", ""))
        return Response(status=204)


class Members(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = MemberSerializer
    queryset = Membership.objects.none()

    def get_queryset(self) -> QuerySet[Membership]:
        return self.project.memberships.select_related("user").order_by("pk")

    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)


class OneMember(ProjectAPIView):
    serializer_class = MemberSerializer
    role_to_write = Role.OWNER

    def put(self, request: Request, project_id: int, member_id: int) -> Response:
        member = get_object_or_404(self.project.memberships, pk=member_id)
        set_role(member, Role(self.validated()["role"]))
        return Response(MemberSerializer(member).data)

    def delete(self, request: Request, project_id: int, member_id: int) -> Response:
        set_role(get_object_or_404(self.project.memberships, pk=member_id), None)
        return Response(status=204)


class MemberInvitations(ProjectAPIView):
    serializer_class = MemberInvitationSerializer
    role_to_write = Role.OWNER

    @extend_schema(responses={201: MemberInvitationSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        role = Role(self.validated()["role"])
        return Response(
            {"role": role, "link": absolute_link(invite_member(self.project, role), request)}, 201
        )
