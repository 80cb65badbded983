from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm

from accounts.errors import UserError
from accounts.models import Role, User
from accounts.names import MAX_NAME_LENGTH
from accounts.throttle import WINDOW, admit_attempt, forget_attempts


@contextmanager
def errors_on(form: forms.BaseForm) -> Iterator[None]:
    """Shows a refusal on the form, so that what the user typed is kept."""
    try:
        yield
    except UserError as error:
        form.add_error(None, str(error))


class LoginForm(AuthenticationForm):
    throttled = False

    def clean(self) -> dict[str, Any]:
        username = self.cleaned_data.get("username", "")
        address = self.request.META.get("REMOTE_ADDR", "") if self.request else ""
        if not admit_attempt(username, address):
            self.throttled = True
            raise forms.ValidationError(f"Too many attempts. Try again in {WINDOW.seconds // 60} minutes.")
        cleaned = super().clean()
        if self.user_cache:
            forget_attempts(username)
        return cleaned


class SignUpForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]


class NameForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices, initial=Role.RESEARCHER)
