from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ProjectAPIView, valid_data
from catalog.clips import exclude_by_hand, keep_by_hand
from catalog.models import Clip
from catalog.selection import excluded_ids
from catalog.views.clips import find_clip


class ClipSerializer(serializers.ModelSerializer):
    file = serializers.CharField(source="source")
    sha256 = serializers.CharField(source="video.digest")
    width = serializers.IntegerField(source="video.width")
    height = serializers.IntegerField(source="video.height")
    duration = serializers.FloatField(source="video.duration")
    conversion = serializers.CharField(source="video.conversion")
    excluded = serializers.SerializerMethodField()

    class Meta:
        model = Clip
        fields = [
            *("id", "task", "model", "sample", "file", "sha256", "width", "height", "duration"),
            *("conversion", "replaced", "excluded"),
        ]

    def get_excluded(self, clip: Clip) -> bool:
        return clip.pk in self.context["view"].excluded


class ClipFilterSerializer(serializers.Serializer):
    task = serializers.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    model = serializers.IntegerField(required=False, min_value=1, max_value=2**63 - 1)


class ClipExclusionSerializer(serializers.Serializer):
    excluded = serializers.BooleanField()
    reason = serializers.CharField(allow_blank=True, default="", help_text="Needed to exclude.")


class ClipView(ProjectAPIView):
    serializer_class: type[serializers.BaseSerializer] = ClipSerializer

    @cached_property
    def excluded(self) -> set[int]:
        return excluded_ids(self.project)

    def answer(self, clip: Clip) -> Response:
        return Response(ClipSerializer(clip, context={"view": self}).data)


class Clips(mixins.ListModelMixin, ClipView):
    queryset = Clip.objects.none()

    def get_queryset(self) -> QuerySet[Clip]:
        wanted = valid_data(ClipFilterSerializer(data=self.request.query_params))
        clips = Clip.objects.filter(task__project=self.project, replaced=False, **wanted)
        return clips.prefetch_related("video").order_by("pk")

    @extend_schema(parameters=[ClipFilterSerializer])
    def get(self, request: Request, **arguments: Any) -> Response:
        """The current clips."""
        return self.list(request)


class OneClip(ClipView):
    def get(self, request: Request, project_id: int, clip_id: int) -> Response:
        return self.answer(find_clip(self.project, clip_id))


class ClipExclusion(ClipView):
    serializer_class = ClipExclusionSerializer

    @extend_schema(responses=ClipSerializer)
    def put(self, request: Request, project_id: int, clip_id: int) -> Response:
        """Keep the clip out of studies and runs, or let it back in."""
        clip = find_clip(self.project, clip_id)
        exclude_by_hand(clip, **self.validated(), username=request.user.get_username())
        return self.answer(clip)


class BestClip(ClipView):
    @extend_schema(request=None)
    def put(self, request: Request, project_id: int, clip_id: int) -> Response:
        """Keep this sample as its model's best on the task."""
        keep_by_hand(clip := find_clip(self.project, clip_id), request.user.get_username())
        return self.answer(clip)
