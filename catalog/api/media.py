from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from accounts.api.base import ProjectAPIView
from catalog.sending import SentFile
from catalog.views.media import send_clip


class MediaView(ProjectAPIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client that accepts only video or pictures still gets its errors as JSON."""
        return super().perform_content_negotiation(request, force=True)


class ClipVideo(MediaView):
    @extend_schema(responses={(200, "video/mp4"): OpenApiTypes.BINARY})
    def get(self, request: Request, project_id: int, clip_id: int) -> SentFile:
        """The playable copy."""
        return send_clip(self.project, clip_id, "playable")


class ClipThumbnail(MediaView):
    @extend_schema(responses={(200, "image/jpeg"): OpenApiTypes.BINARY})
    def get(self, request: Request, project_id: int, clip_id: int) -> SentFile:
        return send_clip(self.project, clip_id, "thumbnail")
