from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.access import project_view, signed_in
from accounts.errors import UserError
from accounts.forms import errors_on
from accounts.models import Project
from catalog.sending import SentFile, send_stored
from curation import funnel
from curation.candidates import DECISIONS, candidates_of, decide, edit, ready, reference_frame, take_in
from curation.findings import WRITTEN
from curation.forms import CandidateForm
from curation.models import Standing
from curation.runs import PROGRAM
from curation.steps import RECIPES, STEPS
from judging.ledger.background import LIVE
from judging.ledger.runs import ENDED

PAGE_SIZE = 40
DONE = {"accept": "Accepted", "reject": "Rejected", "restore": "Restored"}


def run_notices(project: Project) -> dict[str, object]:
    runs = list(project.runs.filter(program=PROGRAM).exclude(state__in=ENDED).defer("spec").order_by("-pk"))
    return {"project": project, "runs": runs, "live": any(run.state in LIVE for run in runs)}


@project_view()
@require_safe
def review(request: HttpRequest, project: Project) -> HttpResponse:
    counts = funnel.standings(project)
    shown = request.GET.get("standing", "")
    if shown not in counts:
        shown = next((standing for standing, count in counts.items() if count), Standing.OPEN)
    candidates = candidates_of(project).filter(standing=shown)
    if (step := request.GET.get("step", "")) in STEPS:
        candidates = candidates.filter(findings__step=step, findings__result=shown)
    context = run_notices(project) | {
        "stages": funnel.stages(project),
        "counts": [(Standing(standing), count) for standing, count in counts.items()],
        "total": sum(counts.values()),
        "shown": shown,
        "page": Paginator(candidates, PAGE_SIZE).get_page(request.GET.get("page")),
        "ready": len(ready(project)) if shown == Standing.OPEN else 0,
        "recipes": {name: recipe for name, recipe in RECIPES.items() if "tasks" in recipe.options},
        "failures": funnel.other_failures(project).filter(step="mine")[:PAGE_SIZE],
        "has_tasks": project.tasks.exists(),
    }
    return render(request, "curation/review.html", context)


@project_view()
@require_POST
def decisions(request: HttpRequest, project: Project) -> HttpResponse:
    if (decision := request.POST.get("decision", "")) == "all":
        decision, chosen = "accept", ready(project)
    else:
        ids = [each for each in request.POST.getlist("candidate") if each.isdecimal() and len(each) < 10]
        chosen = list(project.candidates.filter(pk__in=ids))
    if decision not in DECISIONS:
        raise UserError("A candidate can be accepted, rejected or restored.")
    decide(project, chosen, decision, signed_in(request.user).username)
    messages.info(request, f"{DONE[decision]}: {len(chosen):,}." if chosen else "Tick some candidates first.")
    shown = request.POST.get("standing")
    return redirect(
        reverse("curation:review", args=[project.pk], query={"standing": shown} if shown else None)
    )


@project_view()
@require_POST
def take(request: HttpRequest, project: Project) -> HttpResponse:
    count = take_in(project)
    messages.info(request, f"Tasks taken in: {count:,}. The catalog changes only when you accept or reject.")
    return redirect("curation:review", project.pk)


@project_view()
def one_candidate(request: HttpRequest, project: Project, candidate_id: int) -> HttpResponse:
    candidate = get_object_or_404(candidates_of(project), pk=candidate_id)
    form = CandidateForm(request.POST or None, initial={name: getattr(candidate, name) for name in WRITTEN})
    if form.is_valid():
        with errors_on(form):
            username = signed_in(request.user).username
            edit(candidate, username, **{name: form.cleaned_data[name] for name in form.changed_data})
            if (decision := request.POST.get("decision", "")) not in DECISIONS:
                return redirect("curation:candidate", project.pk, candidate.pk)
            decide(project, [candidate], decision, username)
            messages.info(request, f"{DONE[decision]}: {candidate.name}.")
            later = project.candidates.filter(standing=Standing.OPEN, pk__gt=candidate.pk).order_by("pk")
            if following := later.first():
                return redirect("curation:candidate", project.pk, following.pk)
            return redirect("curation:review", project.pk)
    for name, author in candidate.authors.items():
        form[name].label = f"{form[name].label}, written by {author}"
    history = [
        (STEPS[each.step].title if each.step in STEPS else "Edit", each) for each in candidate.findings.all()
    ]
    context = {"project": project, "candidate": candidate, "form": form, "history": history}
    return render(request, "curation/candidate.html", context, status=400 if form.errors else 200)


@project_view()
@require_safe
def frame(request: HttpRequest, project: Project, candidate_id: int, which: str) -> SentFile:
    return send_stored(reference_frame(get_object_or_404(project.candidates, pk=candidate_id), which))


@project_view()
@require_safe
def trial(request: HttpRequest, project: Project, generation_id: int) -> SentFile:
    made = get_object_or_404(project.generations.exclude(video=None), pk=generation_id)
    assert made.video
    return send_stored(made.video.playable)
