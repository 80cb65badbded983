from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import project_view, signed_in
from accounts.errors import UserError
from accounts.forms import errors_on
from accounts.models import Project
from judging.forms import BudgetForm, PlanForm
from judging.ledger.background import LIVE, hand_over
from judging.ledger.runs import ENDED, cancel_run, is_being_worked_on, pause_run, resume_run
from judging.models import Run
from judging.plans import make_plan
from judging.progress import run_standings, troubles
from judging.runs import start_judging


@project_view()
def plan(request: HttpRequest, project: Project) -> HttpResponse:
    """The start button sends the form as it then is, and the number of calls that the page showed."""
    form, planned = PlanForm(project, request.POST or request.GET or None), None
    if form.is_valid():
        with errors_on(form):
            planned = make_plan(project, list(form.cleaned_data["judge"]), form.scope(), form.terms())
            if "calls" in request.POST:
                if request.POST["calls"] != str(planned.calls):
                    raise UserError("The plan has changed since it was shown. Check it, and start again.")
                hand_over(run := start_judging(planned, signed_in(request.user)))
                return redirect("judging:run", project.pk, run.pk)
    return render(request, "judging/plan.html", {"project": project, "form": form, "plan": planned})


@project_view()
def runs(request: HttpRequest, project: Project) -> HttpResponse:
    page = Paginator(project.runs.defer("spec").order_by("-pk"), 50).get_page(request.GET.get("page"))
    return render(request, "judging/runs.html", {"project": project, "page": page})


def _run(project: Project, run_id: int) -> Run:
    return get_object_or_404(project.runs.defer("spec"), pk=run_id)


@project_view()
def one_run(request: HttpRequest, project: Project, run_id: int) -> HttpResponse:
    run = _run(project, run_id)
    standings = run_standings(run)
    answered = [each.judge for each in standings if each.tally.answered]
    alike = [("judge", judge.name) for judge in answered if judge.gives == answered[0].gives]
    context = {
        "project": project,
        "run": run,
        "live": run.state in LIVE,
        "ended": run.state in ENDED,
        "attended": is_being_worked_on(run),
        "batches": run.batches.count(),
        "standings": standings,
        "jury": urlencode(alike),
        "troubles": troubles(run),
        "form": BudgetForm(initial={"budget": run.budget}),
    }
    return render(request, "judging/run.html", context)


@project_view()
@require_POST
def pause(request: HttpRequest, project: Project, run_id: int) -> HttpResponse:
    pause_run(_run(project, run_id))
    return redirect("judging:run", project.pk, run_id)


@project_view()
@require_POST
def resume(request: HttpRequest, project: Project, run_id: int) -> HttpResponse:
    run, form = _run(project, run_id), BudgetForm(request.POST)
    if not form.is_valid():
        raise UserError("A budget is a number of dollars, zero or more.")
    resume_run(run, form.cleaned_data["budget"])
    hand_over(run)
    return redirect("judging:run", project.pk, run_id)


@project_view()
@require_POST
def cancel(request: HttpRequest, project: Project, run_id: int) -> HttpResponse:
    cancel_run(run := _run(project, run_id))
    hand_over(run)
    return redirect("judging:run", project.pk, run_id)
