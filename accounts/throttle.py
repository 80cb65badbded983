"""Limits on guessing passwords."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import LoginAttempt

WINDOW = timedelta(minutes=15)
PER_USERNAME = 10
PER_ADDRESS = 50


@transaction.atomic
def admit_attempt(username: str, address: str) -> bool:
    """Counts the attempt before its password is checked, so that parallel guesses count too."""
    attempts = LoginAttempt.objects
    attempts.filter(created__lt=timezone.now() - WINDOW).delete()
    if (
        attempts.filter(username=username).count() >= PER_USERNAME
        or attempts.filter(address=address[:64]).count() >= PER_ADDRESS
    ):
        return False
    attempts.create(username=username, address=address[:64])
    return True


def forget_attempts(username: str) -> None:
    LoginAttempt.objects.filter(username=username).delete()
