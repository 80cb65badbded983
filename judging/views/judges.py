from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import project_view, signed_in
from accounts.forms import errors_on
from accounts.models import Project
from judging.designs.anchors import newcomers, only_adaptive
from judging.finding import judges_of
from judging.forms import JudgeForm
from judging.judges import ACCOUNT, FIXED, add_judge, delete_judge, edit_judge, may_change
from judging.progress import standings


@project_view()
def judges(request: HttpRequest, project: Project) -> HttpResponse:
    found = standings(project, list(judges_of(project)))
    jury = [each.judge for each in found if each.behaviour.pairs and not each.judge.is_imported]
    context = {"project": project, "standings": found, "jury": jury, "newcomers": jury and newcomers(project)}
    context["only_adaptive"] = context["newcomers"] and only_adaptive(project, jury)
    return render(request, "judging/judges.html", context)


@project_view()
def new_judge(request: HttpRequest, project: Project) -> HttpResponse:
    user = signed_in(request.user)
    form = JudgeForm(project, user, request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        with errors_on(form):
            return redirect("judging:judge", project.pk, add_judge(user=user, **form.cleaned_data).pk)
    return render(request, "judging/judge.html", {"project": project, "form": form})


@project_view()
def one_judge(request: HttpRequest, project: Project, judge_id: int) -> HttpResponse:
    judge, user = get_object_or_404(judges_of(project), pk=judge_id), signed_in(request.user)
    initial = {field: getattr(judge, field) for field in ("name", *FIXED, *ACCOUNT)} | {
        "model": judge.model_id
    }
    form = JudgeForm(project, user, request.POST or None, initial=initial)
    if form.is_valid():
        with errors_on(form):
            saved = edit_judge(judge, user=user, **form.cleaned_data)
            version = f"Saved as a new version. {judge.name} keeps its settings and results."
            messages.success(request, "Saved." if saved == judge else version)
            return redirect("judging:judge", project.pk, saved.pk)
    context = {
        "project": project,
        "judge": judge,
        "form": form,
        "standings": standings(project, [judge]),
        "may_change": may_change(user, judge),
        "has_run": judge.runs.exists(),
        "versions": judges_of(project).filter(parent=judge),
    }
    return render(request, "judging/judge.html", context)


@project_view()
@require_POST
def delete(request: HttpRequest, project: Project, judge_id: int) -> HttpResponse:
    judge = get_object_or_404(judges_of(project), pk=judge_id)
    delete_judge(judge, request.POST.get("confirm", ""), signed_in(request.user))
    messages.success(request, f"{judge.name} is deleted. A backup is in the data folder, under backups.")
    return redirect("judging:judges", project.pk)
