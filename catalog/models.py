from django.db import models
from django.utils import timezone

from accounts.models import Project


class TaskType(models.TextChoices):
    T2V = "t2v", "Text to video"
    KFT = "kft", "Keyframe to video"
    FLT = "flt", "First and last frame to video"


class Sampling(models.TextChoices):
    SEEDED = "seeded", "One sample per task and model, drawn by the seed"
    MATCHED = "matched", "Every sample, against the other models' samples of the same index"
    BEST = "best", "The sample that was kept as the best"


class Revision(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    stamp = models.CharField(max_length=16)


class Task(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks")
    name = models.TextField()
    imported_as = models.TextField(blank=True)  # Its first name, once it is renamed.
    type = models.CharField(max_length=3, choices=TaskType, default=TaskType.T2V)
    tags = models.JSONField(default=dict)  # Text to text, such as {"S": "2", "reasoning": "true"}.
    brief = models.ForeignKey("Brief", models.SET_NULL, null=True, related_name="+")  # The latest.
    hidden = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_task_per_name")]

    @property
    def tag_lines(self) -> list[str]:
        return [f"{name} = {' '.join(value.split())}" for name, value in self.tags.items()]


class Brief(models.Model):
    """One version of what people and judges are told about a task. An edit makes a new one."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="briefs")
    prompt = models.TextField(blank=True)
    rubric = models.TextField(blank=True)
    first_frame = models.CharField(max_length=100, blank=True)  # Names in catalog.storage.
    last_frame = models.CharField(max_length=100, blank=True)
    written_by = models.CharField(max_length=200, blank=True)  # The LMM, if one wrote any of it.
    imported = models.BooleanField(default=False)  # Read from a prompts file.
    created = models.DateTimeField(default=timezone.now)


class Aspect(models.Model):
    """One version of an aspect that a project wrote or reworded. An edit makes a new one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="aspects")
    key = models.CharField(max_length=200)
    description = models.TextField()
    question = models.TextField()
    reads_prompt = models.BooleanField(default=False)
    good_bad = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)


class VideoModel(models.Model):
    """A generator that is being ranked."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="video_models")
    name = models.CharField(max_length=200)
    imported_as = models.CharField(max_length=200, blank=True)  # Its first name, once it is renamed.
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="aliases")
    hidden = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_model_per_name")]


class Video(models.Model):
    """The content of one file, and what was measured by decoding it. It never changes."""

    digest = models.CharField(max_length=64, unique=True)  # SHA-256 of the original.
    original = models.CharField(max_length=100)  # Names in catalog.storage.
    playable = models.CharField(max_length=100)
    thumbnail = models.CharField(max_length=100)
    conversion = models.CharField(max_length=200)  # How the playable copy was made, and why.
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    duration = models.FloatField()
    frame_times = models.JSONField()  # When each frame of the playable copy starts, in seconds.


class Clip(models.Model):
    """One sample of a model on a task. A replaced clip stays, for the comparisons that saw it."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="clips")
    model = models.ForeignKey(VideoModel, models.CASCADE, related_name="clips")
    sample = models.PositiveIntegerField(default=0)
    video = models.ForeignKey(Video, models.PROTECT, related_name="clips")
    source = models.TextField(blank=True)  # The file or the generation job that it came from.
    file_stamp = models.CharField(max_length=100, blank=True)  # Spares reading an untouched file again.
    replaced = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["task", "model", "sample"],
                condition=models.Q(replaced=False),
                name="one_current_clip",
            )
        ]

    @property
    def place(self) -> tuple[int, int, int]:
        return self.task_id, self.model_id, self.sample


class Exclusion(models.Model):
    """A decision to keep a clip out of studies and runs, or to let it back in. The latest holds."""

    clip = models.ForeignKey(Clip, models.CASCADE, related_name="exclusions")
    excluded = models.BooleanField(default=True)
    reason = models.TextField()
    decided_by = models.CharField(max_length=200)
    created = models.DateTimeField(default=timezone.now)


class BestSample(models.Model):
    """The sample that an LMM or a person kept out of several. The latest of a task and model holds."""

    clip = models.ForeignKey(Clip, models.CASCADE, related_name="kept")
    out_of = models.PositiveIntegerField()
    chosen_by = models.CharField(max_length=200)
    created = models.DateTimeField(default=timezone.now)


class ImportState(models.TextChoices):
    RECEIVING = "receiving"
    UNPACKING = "unpacking"
    READY = "ready"
    IMPORTING = "importing"
    DONE = "done"


WORKING = (ImportState.UNPACKING, ImportState.IMPORTING)


class ClipImport(models.Model):
    """Files that came through the browser or the API, on their way into the catalog."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="clip_imports")
    state = models.CharField(max_length=10, choices=ImportState, default=ImportState.RECEIVING)
    options = models.JSONField(default=dict)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    outcome = models.JSONField(null=True)
    error = models.TextField(blank=True)
    restarts = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)
    last_active = models.DateTimeField(default=timezone.now)

    @property
    def is_working(self) -> bool:
        return self.state in WORKING


class Piece(models.Model):
    """All or part of an uploaded file. Its path is a label: the bytes lie under a name of our own."""

    clip_import = models.ForeignKey(ClipImport, models.CASCADE, related_name="pieces")
    path = models.TextField()
    offset = models.PositiveBigIntegerField()
    length = models.PositiveBigIntegerField()
    file_size = models.PositiveBigIntegerField()
    stored = models.CharField(max_length=100)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["clip_import", "path", "offset"], name="one_piece_per_place")
        ]
