from dataclasses import asdict

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.access import project_view
from accounts.errors import UserError
from accounts.forms import errors_on
from accounts.models import Project
from catalog.aspects.built_in import BUILT_IN
from catalog.aspects.finding import guidelines_of, in_order, spelled
from catalog.aspects.writing import LONGEST, save_aspect


class AspectForm(forms.Form):
    name = forms.CharField(max_length=100)
    description = forms.CharField(
        max_length=LONGEST["description"],
        widget=forms.Textarea({"rows": 5}),
        help_text="What to look at, what counts as a fault, and what to leave aside.",
    )
    question = forms.CharField(
        max_length=LONGEST["question"],
        help_text="About one video, and worded so that yes is good, such as: Is all text legible?",
    )
    reads_prompt = forms.BooleanField(required=False, label="Judges need the task's prompt to answer it")
    good_bad = forms.BooleanField(
        required=False, label="In the mode per-aspect, rate it by good and bad in place of yes and no"
    )


@project_view()
@require_safe
def aspects(request: HttpRequest, project: Project) -> HttpResponse:
    known = guidelines_of(project)
    groups: dict[str, list[object]] = {}
    for aspect in (known[key] for key in in_order(known)):
        groups.setdefault(BUILT_IN[aspect.group].title if aspect.group else "Your own", []).append(aspect)
    return render(request, "catalog/aspects.html", {"project": project, "tab": "aspects", "groups": groups})


@project_view()
def aspect(request: HttpRequest, project: Project) -> HttpResponse:
    known, key = guidelines_of(project), request.GET.get("key", "")
    if key and key not in known:
        raise Http404
    form = AspectForm(request.POST or None, initial=asdict(known[key]) | {"name": key} if key else None)
    form.fields["name"].disabled = bool(key)
    if form.is_valid():
        with errors_on(form):
            if not key and (taken := spelled(known, form.cleaned_data["name"])):
                raise UserError(f"There is already an aspect named {taken!r}. Edit it, or pick another name.")
            messages.success(request, f"{save_aspect(project, **form.cleaned_data).title} is saved.")
            return redirect("catalog:aspects", project.pk)
    context = {"aspect": known.get(key), "versions": project.aspects.filter(key=key).order_by("-pk")[:50]}
    return render(
        request, "catalog/aspect.html", {"project": project, "tab": "aspects", "form": form, **context}
    )
