"""Listing, making, changing and deleting studies."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import owns, project_view
from accounts.errors import UserError
from accounts.forms import NameForm, errors_on
from accounts.models import Project, Role
from annotation.choosing import with_clips
from annotation.exports import download
from annotation.forms import NewStudyForm, StudyForm
from annotation.models import Status, Study
from annotation.records import vote_counts
from annotation.studies import change_study, create_study, delete_study, studies_of
from annotation.views.access import study_page, study_view


@project_view()
def studies(request: HttpRequest, project: Project) -> HttpResponse:
    votes = vote_counts(project)
    rows = [
        (study, votes.get(study.pk, 0)) for study in studies_of(project).annotate(people=Count("annotators"))
    ]
    has_clips = with_clips(project.video_models.all()).count() > 1
    return render(
        request, "annotation/studies.html", {"project": project, "rows": rows, "has_clips": has_clips}
    )


@project_view()
def new(request: HttpRequest, project: Project) -> HttpResponse:
    form = NewStudyForm(project, request.POST or None)
    if form.is_valid():
        with errors_on(form):
            return redirect("annotation:study", project.pk, create_study(project, **form.settings()).pk)
    return render(request, "annotation/new.html", {"project": project, "form": form})


@study_view()
def settings(request: HttpRequest, study: Study) -> HttpResponse:
    data = request.POST or None
    # A model form writes into its instance, and what was refused must not show as the study's name.
    draft = Study.objects.get(pk=study.pk)
    form = (
        NameForm(data, initial={"name": study.name})
        if study.imported
        else StudyForm(study.project, data, draft)
    )
    if form.is_valid():
        with errors_on(form):
            change_study(draft, **(form.settings() if isinstance(form, StudyForm) else form.cleaned_data))
            messages.success(request, "The settings are saved.")
            return redirect("annotation:study", study.project_id, study.pk)
    return study_page(request, study, "settings", form=form, is_owner=owns(request.user, study.project))


@study_view()
@require_POST
def set_status(request: HttpRequest, study: Study) -> HttpResponse:
    if (status := request.POST.get("status")) not in (Status.OPEN, Status.PAUSED, Status.CLOSED):
        raise UserError("A study is open, paused or closed.")
    change_study(study, status=status)
    return redirect("annotation:study", study.project_id, study.pk)


@study_view(Role.OWNER)
@require_POST
def delete(request: HttpRequest, study: Study) -> HttpResponse:
    delete_study(study, request.POST.get("confirm", ""))
    messages.success(request, f"{study.name} is deleted.")
    return redirect("annotation:studies", study.project_id)


@study_view()
def votes_file(request: HttpRequest, study: Study) -> HttpResponse:
    return download(study, everything="all" in request.GET)
