"""The annotator's API. Their key is the token."""

from typing import Any

from django.http import HttpResponseBase
from django.urls import reverse
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api.authentication import bearer_secret
from accounts.api.base import valid_data
from annotation.errors import Conflict, Revoked, TooSoon
from annotation.keys import annotator_of
from annotation.media import stored_name
from annotation.models import Annotator, Choice
from annotation.screens import screen
from annotation.turns import Turn
from annotation.voting import MAX_NOTE_LENGTH, cast_vote, next_turn, undo_vote
from catalog.sending import send_stored


class AnnotatorKey(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Annotator]:
        if not (key := bearer_secret(request)):
            raise NotAuthenticated("Send an annotator's token as `Authorization: Bearer TOKEN`.")
        if not (annotator := annotator_of(key)) or annotator.revoked:
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        return None, annotator

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class AnnotatorKeyScheme(OpenApiAuthenticationExtension):
    target_class = AnnotatorKey
    name = "annotatorToken"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class UndoSerializer(serializers.Serializer):
    assignment = serializers.CharField(max_length=200)


class VoteSerializer(UndoSerializer):
    choice = serializers.ChoiceField(Choice.values)
    note = serializers.CharField(max_length=MAX_NOTE_LENGTH, required=False, allow_blank=True)
    seconds = serializers.FloatField(min_value=0, required=False)
    watched = serializers.FloatField(min_value=0, max_value=1, required=False)


class AnnotatorProgressSerializer(serializers.Serializer):
    votes = serializers.IntegerField()
    votes_left = serializers.IntegerField()
    tasks_done = serializers.IntegerField()
    tasks = serializers.IntegerField()
    seconds_left = serializers.IntegerField(allow_null=True)


class FeedbackSerializer(serializers.Serializer):
    expected = serializers.CharField()
    correct = serializers.BooleanField()
    explanation = serializers.CharField()


class NextSerializer(serializers.Serializer):
    """A pair to vote on, or `done`. A paused study gives `paused` too: ask again later."""

    done = serializers.BooleanField(required=False)
    paused = serializers.BooleanField(required=False)
    closed = serializers.BooleanField(required=False)
    completion_code = serializers.CharField(required=False)
    assignment = serializers.CharField(required=False)
    task = serializers.CharField(required=False)
    left = serializers.CharField(required=False, help_text="The path of a clip, which the same token opens.")
    right = serializers.CharField(required=False)
    prompt = serializers.CharField(required=False)
    rubric = serializers.CharField(required=False)
    first_frame = serializers.CharField(required=False, allow_null=True)
    last_frame = serializers.CharField(required=False, allow_null=True)
    aspect = serializers.CharField(required=False)
    guideline = serializers.CharField(required=False, allow_null=True, help_text="What the aspect means.")
    choices = serializers.ListField(child=serializers.CharField(), required=False)
    practice = serializers.BooleanField(required=False)
    min_watch = serializers.FloatField(required=False)
    progress = AnnotatorProgressSerializer(required=False)
    feedback = FeedbackSerializer(required=False, allow_null=True)


def answer(turn: Turn) -> Response:
    shown = screen(turn, lookahead=False)
    if not (pair := shown.pair):
        why = {} if shown.status == "done" else {shown.status: True}
        code = {"completion_code": shown.completion_code} if shown.completion_code else {}
        return Response({"done": True, **why, **code})
    folder = reverse("annotation-api:media", args=["-"]).removesuffix("-")
    handles = {
        "left": pair.left.handle,
        "right": pair.right.handle,
        "first_frame": pair.first_frame,
        "last_frame": pair.last_frame,
    }
    plain = ("assignment", "task", "prompt", "rubric", "practice", "min_watch")
    return Response(
        {
            **{name: getattr(pair, name) for name in plain},
            **{name: folder + handle if handle else None for name, handle in handles.items()},
            "aspect": pair.aspect.key if pair.aspect else "",
            "guideline": pair.aspect and f"{pair.aspect.description} {pair.aspect.question}",
            "choices": turn.plan.study.verdicts,
            "progress": vars(shown.progress),
            "feedback": shown.feedback and vars(shown.feedback),
        }
    )


class AnnotatorView(APIView):
    authentication_classes = [AnnotatorKey]
    permission_classes = []

    @property
    def annotator(self) -> Annotator:
        assert isinstance(self.request.auth, Annotator)
        return self.request.auth

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, TooSoon):
            return Response({"detail": str(exc), "wait": exc.wait}, exc.status)
        if isinstance(exc, Conflict | Revoked):
            return Response({"detail": str(exc)}, exc.status)
        return super().handle_exception(exc)


CONFLICT = OpenApiResponse(description="The pair has another answer, or the study is closed.")


class Next(AnnotatorView):
    @extend_schema(responses=NextSerializer, tags=["voting"])
    def get(self, request: Request) -> Response:
        return answer(next_turn(self.annotator))


class Votes(AnnotatorView):
    @extend_schema(request=VoteSerializer, responses={200: NextSerializer, 409: CONFLICT}, tags=["voting"])
    def post(self, request: Request) -> Response:
        """Sending the same vote again succeeds and stores nothing."""
        return answer(cast_vote(self.annotator, **valid_data(VoteSerializer(data=request.data))))


class Undos(AnnotatorView):
    @extend_schema(request=UndoSerializer, responses={200: NextSerializer, 409: CONFLICT}, tags=["voting"])
    def post(self, request: Request) -> Response:
        """Withdraws the latest vote. Its pair comes again as a new assignment."""
        return answer(undo_vote(self.annotator, **valid_data(UndoSerializer(data=request.data))))


class Media(AnnotatorView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # Players accept only video.

    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY}, tags=["voting"])
    def get(self, request: Request, handle: str) -> HttpResponseBase:
        return send_stored(stored_name(self.annotator, handle))
