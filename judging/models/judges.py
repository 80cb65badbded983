from django.conf import settings
from django.db import models
from django.utils import timezone

from accounts.models import Project
from catalog.models import Aspect, Brief, Clip, Sampling
from judging.models.ledger import Call, Run


class Gives(models.TextChoices):
    VERDICTS = "verdicts"
    SCORES = "scores"


class Mode(models.TextChoices):
    RUBRIC = "rubric", "Pairs, with the rubric"
    NO_RUBRIC = "no-rubric", "Pairs, without the rubric"
    ABSOLUTE = "absolute", "Each clip scored 0–5 under the rubric"
    YES_NO = "yes-no", "Aspects of each clip, by the probability of yes"
    GOOD_BAD = "good-bad", "Aspects of each clip, by the probability of good"
    PER_ASPECT = "per-aspect", "Aspects of each clip, by each aspect's own pair of words"
    WRITTEN = "written", "Aspects of each clip, by a written 0–100 score"
    FOUR_WAY = "four-way", "Aspects of pairs, with both good and both bad"


class Judge(models.Model):
    """A model with one way of asking it, or an imported file.

    What can change an answer is fixed once a judge has run. An edit then makes a new version beside it.
    """

    name = models.CharField(max_length=200)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")  # If imported.
    gives = models.CharField(max_length=10, choices=Gives, default=Gives.VERDICTS)
    both_orders = models.BooleanField(default=True)

    provider = models.CharField(max_length=20, blank=True)
    model = models.CharField(max_length=500, blank=True)
    base_url = models.CharField(max_length=500, blank=True)
    temperature = models.FloatField(null=True)
    reasoning = models.CharField(max_length=10, default="lowest")
    mode = models.CharField(max_length=20, choices=Mode, blank=True)
    aspects = models.JSONField(default=list)  # Keys. Empty in the modes that ask one overall question.
    short_guidelines = models.BooleanField(default=False)  # An aspect's question without its description.
    frames = models.PositiveIntegerField(default=8)
    frame_size = models.PositiveIntegerField(null=True)  # The longer side at most; null is native.
    rationale = models.BooleanField(default=False)
    native_video = models.BooleanField(default=False)
    sampling = models.CharField(max_length=10, choices=Sampling, default=Sampling.SEEDED)
    instructions = models.TextField(blank=True)
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    version = models.PositiveIntegerField(default=1)

    price_input = models.FloatField(null=True)  # Dollars per million tokens.
    price_output = models.FloatField(null=True)
    price_cached = models.FloatField(null=True)
    requests_per_minute = models.PositiveIntegerField(null=True)
    tokens_per_minute = models.PositiveIntegerField(null=True)

    runs = models.ManyToManyField(Run, through="Seat", related_name="judges")
    added_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_imported_judge_per_name"),
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(project=None), name="one_judge_per_name"
            ),
        ]

    @property
    def is_imported(self) -> bool:
        return self.project_id is not None

    @property
    def is_baseline(self) -> bool:
        return self.provider == "baseline"

    @property
    def rates(self) -> bool:
        """Whether its scores are ratings of aspects, from 0 to 1."""
        return bool(self.aspects) and self.gives == Gives.SCORES

    @property
    def model_id(self) -> str:
        return "" if self.is_imported else f"{self.provider}:{self.model}"


class Seat(models.Model):
    """A judge's place in a run."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="seats")
    judge = models.ForeignKey(Judge, models.CASCADE, related_name="seats")
    warned = models.BooleanField(default=False)  # That it picks one side.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "judge"], name="one_seat_per_judge")]


class Imported(models.Model):
    """An imported judge's rows, as one Parquet table, so that a file goes in whole or not at all."""

    judge = models.OneToOneField(Judge, models.CASCADE, related_name="imported")
    source = models.TextField()
    digest = models.CharField(max_length=64)
    table = models.BinaryField()
    links = models.JSONField()  # Under "model" and "task", the catalog's id for each name in the table.


class Winner(models.TextChoices):
    MODEL_A = "model_a"
    MODEL_B = "model_b"
    TIE = "tie"
    BOTH_GOOD = "both_good"
    BOTH_BAD = "both_bad"
    UNANSWERED = "unanswered"


class Reading(models.Model):
    """What a call says about the clips and the brief that it showed. A row is replaced, never updated."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    judge = models.ForeignKey(Judge, models.CASCADE, related_name="+", db_index=False)
    call = models.ForeignKey(Call, models.CASCADE, related_name="+", db_index=False)
    brief = models.ForeignKey(Brief, models.CASCADE, related_name="+")
    clip_a = models.ForeignKey(Clip, models.CASCADE, related_name="+")
    aspect = models.CharField(max_length=200, blank=True)
    wording = models.ForeignKey(Aspect, models.CASCADE, null=True, related_name="+")  # If the project's own.
    cost = models.FloatField(null=True)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["project", "judge", "id"], name="%(class)ss_in_order")]


class Verdict(Reading):
    clip_b = models.ForeignKey(Clip, models.CASCADE, related_name="+")
    winner = models.CharField(max_length=10, choices=Winner)

    class Meta(Reading.Meta):
        constraints = [
            models.UniqueConstraint(fields=["call", "judge", "clip_a", "clip_b"], name="one_verdict_per_call")
        ]


class Score(Reading):
    score = models.FloatField(null=True)  # Null where the call failed.

    class Meta(Reading.Meta):
        constraints = [models.UniqueConstraint(fields=["call", "judge", "clip_a"], name="one_score_per_call")]


class Round(models.Model):
    """The pairs that a design chose for one round of a run. Whichever worker gets there first chooses."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    pairs = models.JSONField()  # A judge's id to a list of [clip, clip], or to null for every pair.
    note = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_round_per_number")]
