from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """A researcher. `is_superuser` marks an owner of the server. Annotators need no account."""


class Project(models.Model):
    name = models.CharField(max_length=200, unique=True)
    hidden = models.BooleanField(default=False)  # From the list of projects only.
    simulated = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)


class Role(models.TextChoices):
    OWNER = "owner"
    RESEARCHER = "researcher"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]


class Invitation(models.Model):
    """A link that signs in as `user`, or joins `project`, or with neither makes the server's owner."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role, blank=True)
    expires = models.DateTimeField()


class Token(models.Model):
    """An API token. Only its digest is stored, and deleting the row revokes it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)


class LoginAttempt(models.Model):
    username = models.CharField(max_length=150)
    address = models.CharField(max_length=64)
    created = models.DateTimeField(default=timezone.now, db_index=True)
