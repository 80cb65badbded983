"""Choosing gold and practice pairs."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from accounts.forms import errors_on
from annotation.check_pairs import add_check_pair, check_pairs_of, retire_check_pair, usable_clips_of
from annotation.choosing import with_clips
from annotation.forms import CheckPairForm
from annotation.models import Study
from annotation.views.access import study_page, study_view


@study_view()
def checks(request: HttpRequest, study: Study) -> HttpResponse:
    form = CheckPairForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            add_check_pair(study, **form.cleaned_data)
            return redirect(request.get_full_path())
    tasks = list(with_clips(study.project.tasks.order_by("name")))
    task = next(
        (task for task in tasks if str(task.pk) == request.GET.get("task")), tasks[0] if tasks else None
    )
    clips = usable_clips_of(study, task.pk) if task else []
    return study_page(
        request, study, "checks", form=form, pairs=check_pairs_of(study), tasks=tasks, task=task, clips=clips
    )


@study_view()
@require_POST
def retire(request: HttpRequest, study: Study, pair_id: int) -> HttpResponse:
    retire_check_pair(get_object_or_404(study.check_pairs, pk=pair_id))
    return redirect("annotation:checks", study.project_id, study.pk)
