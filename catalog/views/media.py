"""Clips and pictures for researchers' pages."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from accounts.access import project_view
from accounts.models import Project
from catalog.models import Brief, Clip
from catalog.sending import SentFile, send_stored


def send_clip(project: Project, clip_id: int, copy: str) -> SentFile:
    names = Clip.objects.filter(task__project=project).values_list(f"video__{copy}", flat=True)
    return send_stored(str(get_object_or_404(names, pk=clip_id)))


def send_reference(project: Project, brief_id: int, which: str) -> SentFile:
    brief = get_object_or_404(Brief, task__project=project, pk=brief_id)
    if not (name := {"first": brief.first_frame, "last": brief.last_frame}.get(which)):
        raise Http404
    return send_stored(name)


@project_view()
@require_safe
def video(request: HttpRequest, project: Project, clip_id: int) -> SentFile:
    return send_clip(project, clip_id, "playable")


@project_view()
@require_safe
def thumbnail(request: HttpRequest, project: Project, clip_id: int) -> SentFile:
    return send_clip(project, clip_id, "thumbnail")


@project_view()
@require_safe
def reference(request: HttpRequest, project: Project, brief_id: int, which: str) -> SentFile:
    return send_reference(project, brief_id, which)
