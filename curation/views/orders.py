from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import project_view, signed_in
from accounts.errors import UserError
from accounts.forms import errors_on
from accounts.models import Project
from curation.forms import OrderForm
from curation.generation.registry import configured
from curation.runs import make_order, make_plan, start
from curation.steps import RECIPES
from judging.finding import judges_of
from judging.ledger.background import hand_over


@project_view()
def order(request: HttpRequest, project: Project, recipe: str) -> HttpResponse:
    """Starting posts the form as it stands, so that a budget that was typed last still holds."""
    if not (chosen := RECIPES.get(recipe)):
        raise Http404
    form, plan, user = OrderForm(recipe, request.POST or request.GET or None), None, signed_in(request.user)
    if form.is_valid():
        with errors_on(form):
            plan = make_plan(make_order(project, recipe, user, **form.cleaned_data), form.terms())
            if request.method == "POST":
                if request.GET.get("shown") != plan.mark:
                    raise UserError("The plan has changed since it was shown. Check it, and start again.")
                hand_over(start(plan, user))
                return redirect("curation:clips" if chosen.is_for_clips else "curation:review", project.pk)
    context = {
        "project": project,
        "recipe": chosen,
        "form": form,
        "plan": plan,
        "judges": judges_of(None).exclude(provider="baseline"),
        "generators": list(configured()) if "resubmit" in form.fields else [],
    }
    return render(request, "curation/order.html", context)
