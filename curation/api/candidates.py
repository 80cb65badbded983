from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from accounts.api.base import ProjectAPIView
from accounts.errors import UserError
from catalog.api.media import MediaView
from catalog.sending import SentFile, send_stored
from curation.api import serializers as s
from curation.candidates import candidates_of, decide, edit, ready, reference_frame, take_in
from curation.funnel import overview
from curation.models import Candidate, Standing


class Funnel(ProjectAPIView):
    serializer_class = s.FunnelSerializer

    def get(self, request: Request, **arguments: Any) -> Response:
        return Response(s.FunnelSerializer(overview(self.project)).data)


class Candidates(mixins.ListModelMixin, ProjectAPIView):
    serializer_class = s.CandidateSerializer
    queryset = Candidate.objects.none()

    def get_queryset(self) -> QuerySet[Candidate]:
        standing = self.request.query_params.get("standing")
        if standing is not None and standing not in Standing.values:
            raise UserError(f"A standing is one of {', '.join(Standing.values)}.")
        return candidates_of(self.project).filter(**{"standing": standing} if standing else {})

    @extend_schema(parameters=[OpenApiParameter("standing", enum=Standing.values)])
    def get(self, request: Request, **arguments: Any) -> Response:
        return self.list(request)


class OneCandidate(ProjectAPIView):
    serializer_class = s.CandidateEditSerializer

    def candidate(self) -> Candidate:
        return get_object_or_404(candidates_of(self.project), pk=self.kwargs["candidate_id"])

    @extend_schema(responses=s.CandidateSerializer)
    def get(self, request: Request, **arguments: Any) -> Response:
        return Response(s.CandidateSerializer(self.candidate()).data)

    @extend_schema(responses=s.CandidateSerializer)
    def patch(self, request: Request, **arguments: Any) -> Response:
        edit(self.candidate(), signed_in(request.user).username, **self.validated())
        return self.get(request)


class CandidateFrame(MediaView):
    @extend_schema(
        parameters=[OpenApiParameter("which", location="path", enum=["first", "last"])],
        responses={(200, "image/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, project_id: int, candidate_id: int, which: str) -> SentFile:
        return send_stored(
            reference_frame(get_object_or_404(self.project.candidates, pk=candidate_id), which)
        )


class Decisions(ProjectAPIView):
    serializer_class = s.CandidateDecisionSerializer

    @extend_schema(responses=s.AffectedSerializer)
    def post(self, request: Request, **arguments: Any) -> Response:
        data = self.validated()
        if (ids := data["candidates"]) is None:
            chosen = ready(self.project)
        elif len(chosen := list(self.project.candidates.in_bulk(ids).values())) < len(set(ids)):
            raise UserError("The project has no candidate with one of those ids.")
        decide(self.project, chosen, data["decision"], signed_in(request.user).username)
        return Response({"count": len(chosen)})


class TakeIn(ProjectAPIView):
    @extend_schema(request=None, responses=s.AffectedSerializer)
    def post(self, request: Request, **arguments: Any) -> Response:
        """Copies the catalog's tasks as candidates, so that steps can work on them."""
        return Response({"count": take_in(self.project)})
