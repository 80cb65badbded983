from typing import Any

from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer

from accounts.access import project_for
from accounts.models import Project, Role


def valid_data(serializer: BaseSerializer) -> dict[str, Any]:
    """What the serializer was given, or a 400 that names each faulty field."""
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class ProjectAPIView(GenericAPIView):
    """The base of every resource under `projects/<project_id>`. It checks the role and sets `project`."""

    project: Project
    role_to_write = Role.RESEARCHER

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        role = Role.RESEARCHER if request.method in SAFE_METHODS else self.role_to_write
        self.project = project_for(request.user, kwargs["project_id"], role)

    def validated(self) -> dict[str, Any]:
        """The request's body, checked by `serializer_class`."""
        return valid_data(self.get_serializer(data=self.request.data))
