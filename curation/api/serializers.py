from rest_framework import serializers as s

from curation.candidates import DECISIONS
from curation.models import Candidate, Finding, Generation, Source
from curation.orders import LONGEST_THEME, MOST_POOL, MOST_SAMPLES
from curation.steps import RECIPES
from judging.ledger.runs import DEFAULT_CONCURRENCY, MOST_CONCURRENCY


def _texts() -> s.ListField:
    return s.ListField(child=s.CharField(), required=False)


class FindingSerializer(s.ModelSerializer):
    result = s.CharField(help_text="passed, dropped, failed or overruled.")

    class Meta:
        model = Finding
        fields = ["step", "subject", "result", "reason", "model"]


class CandidateSerializer(s.ModelSerializer):
    type = s.CharField()
    tags = s.DictField(child=s.CharField(allow_blank=True))
    authors = s.DictField(child=s.CharField(), help_text="By field: the LMM that wrote it.")
    findings = FindingSerializer(many=True)

    class Meta:
        model = Candidate
        fields = [
            *("id", "name", "standing", "decided_by", "type", "tags", "theme", "prompt", "outcome", "rubric"),
            *("authors", "source", "start", "end", "task", "findings"),
        ]


class CandidateEditSerializer(s.Serializer):
    prompt = s.CharField(required=False)
    outcome = s.CharField(required=False, allow_blank=True)
    rubric = s.CharField(required=False, allow_blank=True)


class CandidateDecisionSerializer(s.Serializer):
    decision = s.ChoiceField(list(DECISIONS))
    candidates = s.ListField(
        child=s.IntegerField(min_value=1, max_value=2**31 - 1),
        allow_null=True,
        help_text="Null means all that are ready to be accepted.",
    )


class AffectedSerializer(s.Serializer):
    count = s.IntegerField()


class SourceSerializer(s.ModelSerializer):
    class Meta:
        model = Source
        fields = ["id", "name", "origin", "licence", "duration", "width", "height"]


class BundleUploadSerializer(s.Serializer):
    file = s.FileField()


class SourceUploadSerializer(BundleUploadSerializer):
    origin = s.CharField(max_length=2_000)
    licence = s.CharField(max_length=2_000)


class BundleReceiptSerializer(s.Serializer):
    tasks = s.IntegerField()
    clips = s.IntegerField()


class GenerationSerializer(s.ModelSerializer):
    subject = s.CharField(help_text="The task's or the candidate's name.")
    settings = s.DictField()

    class Meta:
        model = Generation
        fields = [
            *("id", "subject", "task", "candidate", "generator", "sample", "settings"),
            *("failure", "unconfirmed", "score", "rationale", "scored_by"),
        ]


class JobIdSerializer(s.Serializer):
    job = s.CharField()


class StageSerializer(s.Serializer):
    step = s.CharField()
    title = s.CharField()
    models = s.ListField(child=s.CharField())
    seen = s.IntegerField()
    passed = s.IntegerField()
    dropped = s.IntegerField()
    failed = s.IntegerField()


class ExcludedClipSerializer(s.Serializer):
    task = s.CharField(source="clip.task.name")
    model = s.CharField(source="clip.model.name")
    sample = s.IntegerField(source="clip.sample")
    clip = s.IntegerField(source="clip_id")
    reason = s.CharField()
    decided_by = s.CharField()


class FunnelSerializer(s.Serializer):
    stages = StageSerializer(many=True)
    candidates = s.DictField(child=s.IntegerField(), help_text="Counts, by standing.")
    failures = FindingSerializer(many=True, help_text="Of mining, and of choosing the best sample.")
    not_generated = GenerationSerializer(many=True)
    excluded = ExcludedClipSerializer(many=True)


class CurationOrderSerializer(s.Serializer):
    """Each recipe reads the options that its command takes."""

    recipe = s.ChoiceField(list(RECIPES))
    lmm = s.CharField(required=False, help_text="PROVIDER:MODEL, or a judge's name.")
    tasks = _texts()
    count = s.IntegerField(required=False, min_value=1, max_value=MOST_POOL)
    theme = s.CharField(required=False, allow_blank=True, max_length=LONGEST_THEME)
    reasoning = s.FloatField(required=False, min_value=0, max_value=1)
    type = s.RegexField("^(kft|flt)$", required=False)
    strong = s.CharField(required=False)
    weak = s.CharField(required=False)
    models = _texts()
    samples = s.IntegerField(required=False, min_value=1, max_value=MOST_SAMPLES)
    aspect_ratios = _texts()
    resolutions = _texts()
    durations = s.ListField(child=s.IntegerField(min_value=1, max_value=999), required=False)
    resubmit = s.BooleanField(default=False, help_text="Sends unconfirmed jobs again.")
    budget = s.FloatField(min_value=0, allow_null=True, default=None)
    concurrency = s.IntegerField(min_value=1, max_value=MOST_CONCURRENCY, default=DEFAULT_CONCURRENCY)
    retry_failed = s.BooleanField(default=False)


class CurationLineSerializer(s.Serializer):
    step = s.CharField()
    model = s.CharField()
    calls = s.IntegerField()
    stored = s.IntegerField()
    failed = s.IntegerField()
    cost = s.FloatField(allow_null=True)


class CurationPlanSerializer(s.Serializer):
    lines = CurationLineSerializer(many=True)
    notes = s.ListField(child=s.CharField())
    calls = s.IntegerField()
    cost = s.FloatField(allow_null=True)
