"""A resource for every item, and one for the files behind it."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ProjectAPIView
from catalog.api.media import MediaView
from reports.formats.data import document_json
from reports.formats.files import CONTENT_TYPES
from reports.items import ITEMS, Item
from reports.options import HELP, NUMBERS, REPEATED
from reports.views.items import asked_for, file_response


class ResultTextSerializer(serializers.Serializer):
    title = serializers.CharField()
    text = serializers.CharField()


class ResultTableSerializer(serializers.Serializer):
    title = serializers.CharField()
    caption = serializers.CharField(allow_blank=True)
    rows = serializers.ListField(
        child=serializers.DictField(), help_text="`x_low` and `x_high` are `x`'s interval."
    )


class ResultFigureSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    caption = serializers.CharField(allow_blank=True)


class ResultSerializer(serializers.Serializer):
    """A leaderboard also has `method` and `models`, the judge leaderboard `judges`, and agreement `alpha`."""

    title = serializers.CharField()
    summary = serializers.CharField(allow_blank=True)
    notes = serializers.ListField(child=serializers.CharField())
    pages = serializers.IntegerField()
    facts = serializers.DictField()
    texts = ResultTextSerializer(many=True)
    tables = serializers.DictField(child=ResultTableSerializer())
    figures = ResultFigureSerializer(many=True)


def _parameters(names: Any) -> list[OpenApiParameter]:
    return [
        OpenApiParameter(
            name, NUMBERS.get(name, str), description=HELP[name], many=name in REPEATED, explode=True
        )
        for name in names
    ]


def result_view(item: Item) -> Any:
    class Result(ProjectAPIView):
        serializer_class = ResultSerializer

        @extend_schema(
            f"results_{item.name.replace('-', '_')}", _parameters(item.takes), description=item.help
        )
        def get(self, request: Request, project_id: int) -> Response:
            return Response(document_json(asked_for(request, self.project, item.name)))

    return Result.as_view()


class ResultFile(MediaView):
    """A table as `csv` or `tex`, or a figure as `svg` or `pdf`, by its name in the result."""

    @extend_schema(
        "results_file",
        [
            OpenApiParameter("item", str, "path", enum=list(ITEMS)),
            OpenApiParameter("suffix", str, "path", enum=list(CONTENT_TYPES)),
            *_parameters(HELP),
        ],
        responses={(200, kind.partition(";")[0]): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()},
    )
    def get(self, request: Request, project_id: int, item: str, name: str, suffix: str) -> HttpResponse:
        return file_response(asked_for(request, self.project, item), item, name, suffix)
