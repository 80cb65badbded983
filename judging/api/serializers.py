"""The JSON of the REST API, which commands print too."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from judging.judges import ACCOUNT, FIXED
from judging.ledger.runs import is_being_worked_on
from judging.models import Attempt, Judge, Result, Run
from judging.progress import run_standings, troubles


class JudgeSerializer(s.ModelSerializer):
    model = s.CharField(source="model_id", help_text="PROVIDER:MODEL, or empty if imported.")
    mode = s.CharField()
    aspects = s.ListField(child=s.CharField())

    class Meta:
        model = Judge
        fields = ["id", "name", "gives", "both_orders", "is_imported", "is_baseline", "version", "parent"]
        fields += [*FIXED[1:], *ACCOUNT]


class StandingSerializer(s.Serializer):
    judge = s.CharField(source="judge.name")
    answered = s.IntegerField(source="tally.answered")
    failed = s.IntegerField(source="tally.failed")
    outdated = s.IntegerField(source="tally.outdated")
    cost = s.FloatField(source="tally.cost", allow_null=True)
    pairs = s.IntegerField(source="behaviour.pairs")
    confident = s.FloatField(source="behaviour.confident", allow_null=True)
    always_first = s.FloatField(source="behaviour.always_first", allow_null=True)
    always_second = s.FloatField(source="behaviour.always_second", allow_null=True)
    warning = s.CharField(source="behaviour.warning")


class CheaperChoiceSerializer(s.Serializer):
    choice = s.CharField()
    cost = s.FloatField(allow_null=True)
    input_tokens = s.IntegerField()


class JudgePlanSerializer(s.Serializer):
    judge = s.CharField(source="judge.name")
    total = s.IntegerField()
    stored = s.IntegerField()
    failed = s.IntegerField()
    calls = s.IntegerField()
    input_tokens = s.IntegerField()
    output_tokens = s.IntegerField()
    cost = s.FloatField(allow_null=True, help_text="Null where the price is unknown.")
    cost_uncached = s.FloatField(allow_null=True)
    price_source = s.CharField(allow_null=True)
    seconds = s.FloatField(allow_null=True, help_text="Null in batches.")
    cheaper = CheaperChoiceSerializer(many=True)
    notes = s.ListField(child=s.CharField())


class PlanSerializer(s.Serializer):
    calls = s.IntegerField()
    later_calls = s.IntegerField(help_text="The part of `calls` that is a forecast for later rounds.")
    cost = s.FloatField(allow_null=True)
    judges = JudgePlanSerializer(many=True)
    notes = s.ListField(child=s.CharField())


class TroubleSerializer(s.Serializer):
    result = s.ChoiceField(Result.choices)
    count = s.IntegerField()
    latest = s.CharField()


class RunSerializer(s.ModelSerializer):
    attended = s.SerializerMethodField(help_text="Whether a process is at work on it.")

    class Meta:
        model = Run
        fields = ["id", "title", "state", "message", "attended", "batch", "concurrency", "budget", "planned"]
        fields += ["estimate", "answered", "failed", "spent", "unpriced", "created"]

    def get_attended(self, run: Run) -> bool:
        return is_being_worked_on(run)


class RunDetailSerializer(RunSerializer):
    judges = s.SerializerMethodField()
    troubles = s.SerializerMethodField()

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "judges", "troubles"]

    @extend_schema_field(StandingSerializer(many=True))
    def get_judges(self, run: Run) -> Any:
        return StandingSerializer(run_standings(run), many=True).data

    @extend_schema_field(TroubleSerializer(many=True))
    def get_troubles(self, run: Run) -> Any:
        return TroubleSerializer(troubles(run), many=True).data


class AttemptSerializer(s.ModelSerializer):
    class Meta:
        model = Attempt
        exclude = ["id", "call", "run"]


class LmmRequestSerializer(s.Serializer):
    system = s.CharField()
    parts = s.ListField(
        child=s.ListField(child=s.CharField()), help_text="Each is a kind, and a text or a digest."
    )


class TrialSerializer(s.Serializer):
    request = LmmRequestSerializer(source="request.identity")
    body = s.DictField(allow_null=True)
    attempt = AttemptSerializer(allow_null=True)
    reading = s.CharField()
    problem = s.CharField()
    from_ledger = s.BooleanField()
