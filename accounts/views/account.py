from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import signed_in
from accounts.forms import NameForm, errors_on
from accounts.models import Invitation
from accounts.tokens import create_token
from accounts.views.sign_in import BY_LINK


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, secret = signed_in(request.user), ""
    form = NameForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            _, secret = create_token(user, form.cleaned_data["name"])
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("pk")}
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(signed_in(request.user).tokens, pk=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("accounts:account")


def password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request.user)
    form = (SetPasswordForm if request.session.get(BY_LINK) else PasswordChangeForm)(
        user, request.POST or None
    )
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        Invitation.objects.filter(user=user).delete()
        request.session.pop(BY_LINK, None)
        messages.success(request, "Your password is set.")
        return redirect("accounts:account")
    return render(request, "accounts/password.html", {"form": form})
