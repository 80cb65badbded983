import json
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from accounts.access import project_view, signed_in
from accounts.models import Project
from judging.finding import judges_of
from judging.inspection import find_readings, mark_shared, request_behind, wire_body
from judging.models import Gives
from judging.providers import Image, Request, Text, Video
from judging.results import TABLES
from judging.trial import trial_request, try_judge


def reading_of(project: Project, gives: str, call_id: int) -> Any:
    if gives not in TABLES:
        raise Http404
    return get_object_or_404(TABLES[gives], project=project, pk=call_id)


def send_media(asked: Request, number: int) -> HttpResponse:
    """The very bytes that the judge gets."""
    if number >= len(asked.media):
        raise Http404
    return HttpResponse(asked.media[number].load(), asked.media[number].media_type)


def _shown(asked: Request, body: dict[str, Any] | None) -> dict[str, Any]:
    """The request as blocks: a text, or a strip of pictures, each with the line that came before it."""
    blocks: list[dict[str, Any]] = []
    number = 0
    for part in asked.parts:
        if isinstance(part, Text):
            blocks.append({"text": part.text})
        elif isinstance(part, Image | Video):
            picture = isinstance(part, Image)
            item = {"number": number, "picture": picture, "caption": blocks.pop()["text"] if picture else ""}
            if "strip" not in blocks[-1]:
                blocks.append({"strip": []})
            blocks[-1]["strip"].append(item)
            number += 1
    return {"system": asked.system, "blocks": blocks, "body": body and json.dumps(body, indent=2)}


@project_view()
def calls(request: HttpRequest, project: Project) -> HttpResponse:
    query, judges = request.GET, judges_of(project).filter(project=None)
    judge = next((each for each in judges if str(each.pk) == query.get("judge")), None)
    gives, models = judge.gives if judge else Gives.VERDICTS, query.getlist("model")
    found = find_readings(
        project, gives, judge=judge, task=query.get("task", ""), models=models, failed="failed" in query
    )
    context: dict[str, Any] = {"project": project, "judges": judges, "judge": judge, "gives": gives}
    page = Paginator(found, 50).get_page(query.get("page"))
    context |= {"page": page, "readings": mark_shared(page, across_judges=not judge)}
    context |= {"models": [*models, "", ""][:2]}
    return render(request, "judging/calls.html", context)


@project_view()
def one_call(request: HttpRequest, project: Project, gives: str, call_id: int) -> HttpResponse:
    reading = reading_of(project, gives, call_id)
    asked = request_behind(reading)
    context = {"project": project, "reading": reading, "attempts": reading.call.attempts.order_by("-pk")}
    if gives == Gives.VERDICTS:
        swapped = {"judge": reading.judge, "brief": reading.brief, "clip_a": reading.clip_b}
        swapped |= {"aspect": reading.aspect, "wording": reading.wording_id}
        context["other"] = TABLES[gives].objects.filter(**swapped, clip_b=reading.clip_a).last()
    return render(request, "judging/call.html", context | _shown(asked, wire_body(reading.judge, asked)))


@project_view()
def call_media(request: HttpRequest, project: Project, gives: str, call_id: int, number: int) -> HttpResponse:
    return send_media(request_behind(reading_of(project, gives, call_id)), number)


@project_view()
@require_POST
def trial(request: HttpRequest, project: Project, judge_id: int) -> HttpResponse:
    judge = get_object_or_404(judges_of(project), pk=judge_id)
    tried = try_judge(project, judge, signed_in(request.user))
    context = {
        "project": project,
        "judge": judge,
        "trial": tried,
        "attempts": [tried.attempt] * bool(tried.attempt),
    }
    return render(request, "judging/trial.html", context | _shown(tried.request, tried.body))


@project_view()
def trial_media(request: HttpRequest, project: Project, judge_id: int, number: int) -> HttpResponse:
    return send_media(trial_request(project, get_object_or_404(judges_of(project), pk=judge_id)), number)
