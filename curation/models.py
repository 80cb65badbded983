from functools import cached_property

from django.db import models
from django.utils import timezone

from accounts.models import Project
from catalog.models import Brief, Task, TaskType, Video


class Source(models.Model):
    """A video of the user's own, from which image-to-video tasks are cut."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    name = models.TextField()
    stored = models.CharField(max_length=100)  # A name in catalog.storage.
    origin = models.TextField()  # Who made it, or where it was found.
    licence = models.TextField()
    duration = models.FloatField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "stored"], name="one_source_per_file")]

    @property
    def label(self) -> str:
        return f"{self.name} (source {self.pk})"


class Standing(models.TextChoices):
    OPEN = "open", "To review"
    DROPPED = "dropped"
    FAILED = "failed"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Candidate(models.Model):
    """A task in the making, or a proposed change to one. The catalog sees it only once it is accepted."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="candidates")
    name = models.TextField()
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.OPEN)
    version = models.PositiveIntegerField(default=0)  # A reply about an earlier version is not applied.
    type = models.CharField(max_length=3, choices=TaskType, default=TaskType.T2V)
    tags = models.JSONField(default=dict)
    skeleton = models.TextField(blank=True)  # The prompt before it was enriched.
    prompt = models.TextField(blank=True)
    outcome = models.TextField(blank=True)  # What a reasoning task's prompt only hints at.
    rubric = models.TextField(blank=True)
    first_frame = models.CharField(max_length=100, blank=True)
    last_frame = models.CharField(max_length=100, blank=True)
    authors = models.JSONField(default=dict)  # By field: the LMM that wrote it.
    decided_by = models.CharField(max_length=200, blank=True)

    pooled = models.BooleanField(default=False)  # Written for the text-to-video pool of its theme.
    theme = models.TextField(blank=True)
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="candidates")
    start = models.FloatField(default=0)  # Seconds into the source.
    end = models.FloatField(default=0)
    task = models.OneToOneField(Task, models.SET_NULL, null=True, related_name="candidate")
    base = models.ForeignKey(Brief, models.SET_NULL, null=True, related_name="+")  # What it was copied from.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_candidate_per_name")]

    @cached_property
    def passed(self) -> set[str]:
        """The steps that are behind it."""
        findings = self.findings.all() if self.pk else []
        steps = {finding.step for finding in findings if finding.result != Verdict.FAILED}
        return steps if self.rubric else steps - {"rubrics"}  # Emptying a rubric asks for a new one.

    @property
    def is_reasoning(self) -> bool:
        return self.tag("reasoning").lower() in ("true", "yes", "1")

    @property
    def written_by(self) -> str:
        return ", ".join(sorted(set(self.authors.values())))

    @property
    def setback(self) -> "Finding | None":
        """Why it was dropped, or failed."""
        return next((each for each in self.findings.all() if each.result == self.standing), None)

    def tag(self, name: str) -> str:
        return next((value.strip() for key, value in self.tags.items() if key.lower() == name.lower()), "")


class Verdict(models.TextChoices):
    PASSED = "passed"
    DROPPED = "dropped"
    FAILED = "failed"
    OVERRULED = "overruled"


class Finding(models.Model):
    """What one step made of a candidate, or of some other subject, such as a stretch of a source."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="findings")
    step = models.CharField(max_length=20)
    candidate = models.ForeignKey(Candidate, models.CASCADE, null=True, related_name="findings")
    subject = models.TextField()
    result = models.CharField(max_length=10, choices=Verdict)
    reason = models.TextField(blank=True)
    model = models.TextField(blank=True)  # The LMM, where one was asked.
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "step", "subject"], name="one_finding")]


class Setup(models.Model):
    """The configuration that was drawn for a task. It stays, so a model that is added later gets it too."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="setup")
    aspect_ratio = models.CharField(max_length=20)
    resolution = models.CharField(max_length=20)
    duration = models.PositiveIntegerField()


class Generation(models.Model):
    """The latest try at one clip: a sample of a task, or a solver's attempt at a candidate."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="generations")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")
    candidate = models.ForeignKey(Candidate, models.CASCADE, null=True, related_name="trials")
    generator = models.CharField(max_length=200)
    sample = models.IntegerField()
    key = models.CharField(max_length=32)  # Of its call in the ledger.
    settings = models.JSONField()
    video = models.ForeignKey(Video, models.PROTECT, null=True, related_name="+")
    failure = models.TextField(blank=True)
    unconfirmed = models.BooleanField(default=False)  # The service may have the job, so the user decides.
    score = models.PositiveSmallIntegerField(null=True)  # A solver's, from 1 to 5.
    rationale = models.TextField(blank=True)
    scored_by = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=[owner, "generator", "sample"], name=f"one_generation_per_{owner}")
            for owner in ("task", "candidate")
        ]

    @property
    def subject(self) -> str:
        owner = self.task or self.candidate
        return owner.name if owner else ""
