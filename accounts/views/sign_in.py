from django.contrib import messages
from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.forms import LoginForm, SignUpForm
from accounts.invitations import SPENT, accept, find_invitation
from accounts.models import User

# Marks a session that began from a sign-in link, whose user may have no password to give.
BY_LINK = "signed_in_by_link"


class Login(views.LoginView):
    form_class = LoginForm
    template_name = "accounts/login.html"

    def form_invalid(self, form: LoginForm) -> HttpResponse:  # type: ignore[override]
        response = super().form_invalid(form)
        if form.throttled:
            response.status_code = 429
        return response


@login_not_required
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    if not (invitation := find_invitation(secret)):
        return render(request, "error.html", {"message": SPENT}, status=404)
    project = invitation.project
    if invitation.user:
        login(request, invitation.user)
        request.session[BY_LINK] = True
        return redirect("accounts:projects")
    member = request.user if project and isinstance(request.user, User) else None
    form = None if member else SignUpForm(request.POST or None)
    if request.method == "POST" and (form is None or form.is_valid()):
        user = member or form.save(commit=False)  # type: ignore[union-attr]
        accept(invitation, user)
        login(request, user)
        messages.success(request, f"You are signed in as {user.username}.")
        return redirect("overview", project.pk) if project else redirect("accounts:projects")
    return render(request, "accounts/invitation.html", {"form": form, "invitation": invitation})
