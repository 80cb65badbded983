from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import Project
from catalog.models import VideoModel


class Reference(models.Model):
    """A ranking made elsewhere, such as a public arena's."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="references")
    name = models.CharField(max_length=200)
    entries = models.JSONField()  # [{"model", "rank", "score"}], with the names that the source uses.
    task_type = models.CharField(max_length=3, blank=True)  # The tasks that it speaks of; blank for all.
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_reference_per_name")]


class Alias(models.Model):
    """A user's word that an outside name means one of the project's models, or with no model, none."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="outside_aliases")
    name = models.TextField()  # As `name_key` gives it.
    model = models.ForeignKey(VideoModel, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_alias_per_name")]


class Publication(models.Model):
    """A leaderboard as it stood when an owner published it. It holds all that its page shows."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="publications")
    key = models.CharField(max_length=64, unique=True)
    title = models.CharField(max_length=200)
    html = models.TextField()
    document = models.JSONField()
    figures = models.JSONField()  # Name to SVG text.
    created = models.DateTimeField(default=timezone.now)


class Build(models.Model):
    """A request for the whole report as a ZIP file."""

    FOLDER = "reports"  # Apart from the clips, which are never deleted. Older rows name a file among them.

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="report_builds")
    options = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    error = models.TextField(blank=True)
    file = models.CharField(max_length=100, blank=True)  # A name in catalog.storage.
    created = models.DateTimeField(default=timezone.now)
    seen = models.DateTimeField(null=True)  # When its worker last said that it was alive.


@receiver(post_delete, sender=Build)
def _delete_file(instance: Build, **_: object) -> None:
    """The file holds votes, so it must not outlive its project."""

    def delete() -> None:
        if instance.file and not Build.objects.filter(file=instance.file).exists():
            default_storage.delete(instance.file)
            Path(settings.MEDIA_ROOT, instance.file).unlink(missing_ok=True)

    transaction.on_commit(delete)
