"""What was asked and answered. Votes and undos are only ever added."""

from django.db import models
from django.utils import timezone

from annotation.models.setup import Annotator, CheckPair, Lineup, Study
from catalog.models import Brief, Clip, Task, VideoModel


class Phase(models.TextChoices):
    COLD_START = "cold_start"
    ADAPTIVE = "adaptive"
    ALL_PAIRS = "all_pairs"
    PRACTICE = "practice"
    GOLD = "gold"
    REPEAT = "repeat"
    EFFICIENT = "efficient"
    OVERLAP = "overlap"


class Choice(models.TextChoices):
    LEFT = "left"
    RIGHT = "right"
    TIE = "tie"
    BOTH_GOOD = "both_good"
    BOTH_BAD = "both_bad"
    SKIP = "skip"
    BROKEN_LEFT = "broken_left"
    BROKEN_RIGHT = "broken_right"
    BROKEN_BOTH = "broken_both"


class Assignment(models.Model):
    """One question to one annotator. An imported one has no position, lineup or brief, and maybe no clips."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="assignments")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="assignments", db_index=False)
    position = models.PositiveIntegerField(null=True)  # Counts the annotator's assignments, from 1.
    lineup = models.ForeignKey(Lineup, models.CASCADE, null=True, related_name="+", db_index=False)
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+", db_index=False)
    brief = models.ForeignKey(Brief, models.CASCADE, null=True, related_name="+", db_index=False)
    left_model = models.ForeignKey(VideoModel, models.CASCADE, related_name="+", db_index=False)
    right_model = models.ForeignKey(VideoModel, models.CASCADE, related_name="+", db_index=False)
    left_clip = models.ForeignKey(Clip, models.CASCADE, null=True, related_name="+", db_index=False)
    right_clip = models.ForeignKey(Clip, models.CASCADE, null=True, related_name="+", db_index=False)
    left_name = models.TextField(blank=True)  # What an imported file calls the clips.
    right_name = models.TextField(blank=True)
    aspect = models.CharField(max_length=200, blank=True)
    phase = models.CharField(max_length=200, blank=True)  # A `Phase`, or what an imported file says.
    check_pair = models.ForeignKey(CheckPair, models.CASCADE, null=True, related_name="+", db_index=False)
    repeats = models.PositiveIntegerField(null=True)  # The position that this asks again.
    min_watch = models.FloatField(default=0)
    served = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["annotator", "position"], name="one_per_position")]
        # Without these, deleting a catalog would scan every vote once for each clip. They leave out the
        # empty links of imported votes. Models are too few to be worth a page written with every vote.
        indexes = [
            models.Index(fields=[link], condition=models.Q((f"{link}__isnull", False)), name=f"asked_{link}")
            for link in ("lineup", "task", "brief", "left_clip", "right_clip", "check_pair")
        ]


class Hand(models.Model):
    """A few pairs that protocol `efficient` dealt to one annotator. Each becomes an assignment in turn."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="hands")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="hands")
    lineup = models.ForeignKey(Lineup, models.CASCADE, related_name="+", db_index=False)
    pairs = models.JSONField()  # [left clip id, right clip id]
    overlap = models.BooleanField()
    pairs_after = models.PositiveIntegerField()  # A forecast of the annotator's work after this hand.
    created = models.DateTimeField(default=timezone.now)  # Or when it was taken up again after it lapsed.


class Vote(models.Model):
    assignment = models.OneToOneField(Assignment, models.CASCADE, primary_key=True, related_name="vote")
    choice = models.CharField(max_length=12, choices=Choice)
    note = models.TextField(blank=True)
    seconds = models.FloatField(null=True)  # From seeing the pair to voting.
    watched = models.FloatField(null=True)  # The share that was played of the less watched clip.
    created = models.DateTimeField(default=timezone.now)


class Undo(models.Model):
    vote = models.OneToOneField(Vote, models.CASCADE, primary_key=True, related_name="undo")
    created = models.DateTimeField(default=timezone.now)


class LateStep(models.Model):
    """A vote or an undo that the room delivered after the study was closed. No result reads it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="late_steps")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="+", db_index=False)
    position = models.PositiveIntegerField()
    undo = models.BooleanField()
    step = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["annotator", "position", "undo"], name="one_late_step")
        ]


class Ending(models.Model):
    """Why an annotator's work on a lineup stopped. It holds until the lineup's next edition."""

    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="endings", db_index=False)
    lineup = models.ForeignKey(Lineup, models.CASCADE, related_name="endings")
    edition = models.PositiveIntegerField()
    reason = models.CharField(max_length=20)  # A `ranking.scheduling.task.Stop`.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["annotator", "lineup", "edition"], name="one_ending")]
