"""What a researcher decides: the study, what it compares, who votes and how they are checked."""

import secrets

from django.db import models
from django.utils import timezone

from accounts.models import Project
from catalog.models import Brief, Clip, Sampling, Task, VideoModel
from ranking.design.goal import AIM_CHOICES, Aim


def new_stamp() -> int:
    return secrets.randbits(40)


def new_nonce() -> str:
    return secrets.token_hex(16)


class Protocol(models.TextChoices):
    RAVEN = "raven", "raven"
    EFFICIENT = "efficient", "efficient"
    ALL_PAIRS = "all-pairs", "all-pairs"
    IMPORTED = "imported", "imported"


class Status(models.TextChoices):
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"
    IMPORTING = "importing"  # Shown nowhere until its last vote is in.


class Study(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=200)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    simulated = models.BooleanField(default=False)
    source_digest = models.CharField(max_length=64, blank=True)  # Of the file, if it was imported.

    protocol = models.CharField(max_length=20, choices=Protocol, default=Protocol.RAVEN)
    constants = models.JSONField(default=dict)
    seed = models.BigIntegerField(default=new_stamp)
    video_models = models.ManyToManyField(VideoModel, related_name="studies")
    tasks = models.ManyToManyField(Task, related_name="studies")
    sampling = models.CharField(max_length=10, choices=Sampling, default=Sampling.SEEDED)
    aspects = models.JSONField(default=list)  # Keys, asked in turn of each viewing. The first steers.
    four_choices = models.BooleanField(default=False)
    instructions = models.TextField(blank=True)

    # What protocol `efficient` aims at, and where it stops.
    aim = models.CharField(max_length=20, choices=AIM_CHOICES, default=Aim.LEADERBOARD.value)
    top = models.PositiveIntegerField(default=3)
    aim_model = models.ForeignKey(VideoModel, models.SET_NULL, null=True, blank=True, related_name="+")
    precision = models.FloatField(null=True, blank=True)  # ± Elo
    vote_budget = models.PositiveIntegerField(null=True, blank=True)

    min_watch = models.FloatField(default=1.0)
    gold_every = models.PositiveIntegerField(default=20)
    repeat_every = models.PositiveIntegerField(default=0)
    tasks_each = models.PositiveIntegerField(default=0)  # 0 gives everyone every task.

    open_nonce = models.CharField(max_length=32, blank=True)  # Empty while there is no open link.
    max_participants = models.PositiveIntegerField(default=100)
    completion_code = models.CharField(max_length=200, blank=True)
    completion_url = models.URLField(max_length=500, blank=True)

    stamp = models.BigIntegerField(default=new_stamp)  # New after each change to the set-up.
    catalog_stamp = models.CharField(max_length=32, blank=True)  # The revision that the lineups follow.
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_study_per_name")]

    @property
    def verdicts(self) -> tuple[str, ...]:
        """The choices that rank a pair."""
        return ("left", "right", "both_good", "both_bad") if self.four_choices else ("left", "right", "tie")

    @property
    def imported(self) -> bool:
        return self.protocol == Protocol.IMPORTED


class Lineup(models.Model):
    """The clips that a study compares on one task, one for each model."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="lineups")
    task = models.ForeignKey(Task, models.CASCADE, related_name="+")
    sample = models.PositiveIntegerField(default=0)  # Above 0 only where samples are matched by index.
    brief = models.ForeignKey(Brief, models.SET_NULL, null=True, related_name="+")
    clips = models.JSONField(default=list)  # [clip id, model id] of all that ever joined, in that order.
    gone = models.JSONField(default=list)  # Ids of those since replaced, excluded, hidden or withdrawn.
    cold_start = models.JSONField(default=list)  # Pairs of clip ids.
    edition = models.PositiveIntegerField(default=0)  # Counts the times that clips joined.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "task", "sample"], name="one_lineup")]


class Annotator(models.Model):
    """One person in one study. Their key is derived from the nonce and the server's secret."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="annotators")
    name = models.CharField(max_length=200, blank=True)
    number = models.PositiveIntegerField(default=0)  # In the order of arrival.
    participant = models.BooleanField(default=False)  # Came by the open link.
    nonce = models.CharField(max_length=32, default=new_nonce)
    revoked = models.BooleanField(default=False)
    excluded = models.BooleanField(default=False)
    stamp = models.BigIntegerField(default=new_stamp)  # New after each of their assignments, votes and undos.
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_annotator_per_name")]


class CheckPair(models.Model):
    """Two clips with a known answer: hidden among the votes as gold, or explained as practice."""

    class Kind(models.TextChoices):
        GOLD = "gold"
        PRACTICE = "practice"

    study = models.ForeignKey(Study, models.CASCADE, related_name="check_pairs")
    kind = models.CharField(max_length=10, choices=Kind)
    better = models.ForeignKey(Clip, models.CASCADE, related_name="+")
    worse = models.ForeignKey(Clip, models.CASCADE, related_name="+")
    tie = models.BooleanField(default=False)
    explanation = models.TextField(blank=True)
    retired = models.BooleanField(default=False)

    def expected(self, left_clip_id: int) -> str:
        return "tie" if self.tie else "left" if left_clip_id == self.better_id else "right"
