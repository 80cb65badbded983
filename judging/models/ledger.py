from django.conf import settings
from django.db import models
from django.utils import timezone

from accounts.models import Project


class RunState(models.TextChoices):
    RUNNING = "running", "Running"
    PAUSED = "paused", "Paused"
    OUT_OF_BUDGET = "out_of_budget", "Stopped at its budget"
    STOPPED = "stopped", "Stopped by an error"
    CANCELLING = "cancelling", "Cancelling"
    CANCELLED = "cancelled", "Cancelled"
    FINISHED = "finished", "Finished"


class Run(models.Model):
    """Permission to spend: a program, what it works on, and a budget."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    title = models.TextField()
    program = models.CharField(max_length=200)  # The dotted name of a function that takes a Session.
    spec = models.JSONField()  # The program's own arguments.
    fingerprint = models.CharField(max_length=64, db_index=True)  # Equal for runs of the same work.
    state = models.CharField(max_length=20, choices=RunState, default=RunState.RUNNING)
    message = models.TextField(blank=True)  # Why it stopped.
    background = models.BooleanField(default=False)  # Whether workers take it up.
    batch = models.BooleanField(default=False)
    concurrency = models.PositiveIntegerField()
    budget = models.FloatField(null=True)
    retry_before = models.DateTimeField(null=True)  # Calls that failed before this are made again.
    planned = models.PositiveIntegerField(default=0)
    estimate = models.FloatField(null=True)
    answered = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    spent = models.FloatField(default=0)
    unpriced = models.PositiveIntegerField(default=0)  # Paid attempts whose cost is unknown.
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)


class Gate(models.Model):
    """One model at one address. Its row is locked to claim calls, so its limits hold across workers."""

    name = models.TextField(unique=True)
    window = models.FloatField(null=True)  # Calls allowed in flight while it recovers from a 429.
    narrowed = models.FloatField(default=0)  # Unix times, as are the next two.
    closed_until = models.FloatField(default=0)
    paced_until = models.FloatField(default=0)  # When the rate limits have paid off the calls so far.
    seconds = models.FloatField(null=True)  # A running mean of the time to a reply.


class Holder(models.Model):
    """A live process's hold on calls at one gate. When it dies, its calls are free again."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="holders")
    gate = models.ForeignKey(Gate, models.CASCADE, related_name="holders")
    host = models.CharField(max_length=255)
    lock = models.CharField(max_length=32)  # A file on that host, locked for as long as the process lives.
    wanting = models.BooleanField(default=True)  # Whether it needs a share of the gate's concurrency.
    seen = models.FloatField()


class Batch(models.Model):
    """Calls handed to a provider's batch API. The label is stored before anything is sent."""

    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="batches")
    label = models.CharField(max_length=32, unique=True)
    remote_id = models.TextField(blank=True)
    sender = models.ForeignKey(Holder, models.SET_NULL, null=True, related_name="+")  # While it uploads.
    created = models.DateTimeField(default=timezone.now)


class CallState(models.TextChoices):
    WAITING = "waiting"
    SENT = "sent"
    BATCHED = "batched"
    ANSWERED = "answered"
    FAILED = "failed"


class Call(models.Model):
    """One request, keyed by everything that can change its answer, and shared by all who ask it."""

    key = models.CharField(max_length=32, primary_key=True)
    state = models.CharField(max_length=10, choices=CallState, default=CallState.WAITING)
    holder = models.ForeignKey(Holder, models.SET_NULL, null=True, related_name="calls", db_index=False)
    batch = models.ForeignKey(Batch, models.SET_NULL, null=True, related_name="calls", db_index=False)
    reserved = models.FloatField(default=0)  # Its estimated cost, held against the budget while in flight.
    handle = models.TextField(blank=True)  # The service's name for a long job that it has accepted.
    tries = models.PositiveIntegerField(default=0)  # Failed attempts since it was last asked for afresh.
    text = models.TextField(blank=True)  # The accepted reply, or why there is none.
    probabilities = models.JSONField(null=True)
    cost = models.FloatField(null=True, default=0)  # Of all its attempts; null when one is unknown.
    changed = models.FloatField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=[name], condition=models.Q(**{f"{name}__isnull": False}), name=f"by_{name}")
            for name in ("holder", "batch")
        ]


class Result(models.TextChoices):
    ANSWERED = "answered"
    REFUSED = "refused"
    EMPTY = "empty"
    UNREADABLE = "unreadable"
    RATE_LIMITED = "rate_limited", "Rate limited"
    REJECTED = "rejected"
    ERROR = "error"
    LOST = "lost"


class Attempt(models.Model):
    """One try at a call. Rows are only ever added."""

    call = models.ForeignKey(Call, models.CASCADE, related_name="attempts")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="attempts")
    result = models.CharField(max_length=20, choices=Result)
    text = models.TextField(blank=True)  # The reply, or the error's message.
    raw = models.TextField(blank=True)
    input_tokens = models.PositiveIntegerField(default=0)
    cached_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cost = models.FloatField(null=True)  # An estimate where the reply never came.
    seconds = models.FloatField(default=0)
    created = models.DateTimeField(default=timezone.now)
