from rest_framework import serializers

from annotation.keys import key_of
from annotation.models import Annotator, CheckPair, Status, Study
from annotation.people import link_of, open_link_of
from annotation.protocols import OPENERS
from annotation.studies import MAX_WATCH, SETTINGS

MAX_ID = 2**63 - 1


def ids(help_text: str) -> serializers.ListField:
    child = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    return serializers.ListField(child=child, required=False, help_text=help_text)


class StudySerializer(serializers.ModelSerializer):
    protocol = serializers.CharField()
    status = serializers.CharField()
    aspects = serializers.ListField(child=serializers.CharField())
    constants = serializers.DictField(child=serializers.FloatField())
    tasks: serializers.Field = serializers.PrimaryKeyRelatedField(many=True, read_only=True)
    models: serializers.Field = serializers.PrimaryKeyRelatedField(
        source="video_models", many=True, read_only=True
    )
    open_link = serializers.SerializerMethodField()

    class Meta:
        model = Study
        fields = ["id", *SETTINGS, "status", "simulated", "tasks", "models", "open_link", "created"]

    def get_open_link(self, study: Study) -> str:
        return open_link_of(study, self.context.get("request"))


class StudySettingsSerializer(serializers.ModelSerializer):
    protocol = serializers.ChoiceField(list(OPENERS), required=False)
    constants = serializers.DictField(child=serializers.FloatField(), required=False)
    min_watch = serializers.FloatField(min_value=0, max_value=MAX_WATCH, required=False)
    aim_model = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False, allow_null=True)
    aspects = serializers.ListField(
        child=serializers.CharField(max_length=200),
        required=False,
        help_text="Asked in turn. The first steers.",
    )
    tasks = ids("Ids. Default: every task that has clips.")
    models = ids("Ids. Default: every model.")
    open_link = serializers.BooleanField(required=False, help_text="Turning it off revokes the link.")

    class Meta:
        model = Study
        fields = [*SETTINGS, "tasks", "models", "open_link"]


class NewStudySerializer(StudySettingsSerializer):
    tags = serializers.ListField(child=serializers.CharField(), required=False, help_text="Each NAME=VALUE.")
    sample = serializers.IntegerField(
        min_value=1, required=False, help_text="Draw this many tasks, stratified."
    )

    class Meta(StudySettingsSerializer.Meta):
        fields = [*StudySettingsSerializer.Meta.fields, "tags", "sample"]


class StudyChangeSerializer(StudySettingsSerializer):
    status = serializers.ChoiceField([Status.OPEN.value, Status.PAUSED.value, Status.CLOSED.value])

    class Meta(StudySettingsSerializer.Meta):
        fields = [*StudySettingsSerializer.Meta.fields, "status"]


class AnnotatorSerializer(serializers.ModelSerializer):
    name = serializers.CharField(max_length=200)
    link = serializers.SerializerMethodField()
    token = serializers.SerializerMethodField()

    class Meta:
        model = Annotator
        fields = ["id", "name", "participant", "revoked", "excluded", "link", "token"]
        read_only_fields = ["participant", "revoked", "excluded"]

    def get_link(self, annotator: Annotator) -> str | None:
        return link_of(annotator, self.context.get("request")) if self.get_token(annotator) else None

    def get_token(self, annotator: Annotator) -> str | None:
        return None if annotator.revoked or annotator.study.imported else key_of(annotator)


class AnnotatorChangeSerializer(serializers.Serializer):
    revoked = serializers.BooleanField(required=False)
    excluded = serializers.BooleanField(required=False)


class CheckPairSerializer(serializers.ModelSerializer):
    better = serializers.IntegerField(
        source="better_id", min_value=1, max_value=MAX_ID, help_text="A clip's id."
    )
    worse = serializers.IntegerField(source="worse_id", min_value=1, max_value=MAX_ID)

    class Meta:
        model = CheckPair
        fields = ["id", "kind", "better", "worse", "tie", "explanation"]


class ShareSerializer(serializers.Serializer):
    hits = serializers.IntegerField()
    total = serializers.IntegerField()
    share = serializers.FloatField(allow_null=True)


class QualitySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    excluded = serializers.BooleanField()
    votes = serializers.IntegerField()
    reports = serializers.IntegerField()
    tasks_done = serializers.IntegerField()
    seconds = serializers.FloatField(allow_null=True)
    watched = serializers.FloatField(allow_null=True)
    side_biased = serializers.BooleanField()
    left = ShareSerializer()
    ties = ShareSerializer()
    gold = ShareSerializer()
    repeats = ShareSerializer()
    agreement = ShareSerializer()


class BoardCellSerializer(serializers.Serializer):
    task = serializers.CharField()
    sample = serializers.IntegerField()
    votes = serializers.IntegerField()
    reason = serializers.CharField(allow_null=True)


class BoardRowSerializer(serializers.Serializer):
    annotator = serializers.CharField(source="annotator.name")
    cells = BoardCellSerializer(many=True)


class NearnessSerializer(serializers.Serializer):
    votes = serializers.IntegerField()
    votes_needed = serializers.IntegerField(help_text="In all: the budget, or a forecast.")
    precision = serializers.FloatField(allow_null=True, help_text="± Elo, once every model has some votes.")
    stop = serializers.CharField(allow_null=True, help_text="Why no more pairs are dealt.")


class GiveawaysSerializer(serializers.Serializer):
    warnings = serializers.ListField(child=serializers.CharField())


class RemarkSerializer(serializers.Serializer):
    annotator = serializers.CharField(source="assignment.annotator.name")
    task = serializers.CharField(source="assignment.task.name", allow_null=True)
    left_model = serializers.CharField(source="assignment.left_model.name")
    right_model = serializers.CharField(source="assignment.right_model.name")
    left_clip = serializers.IntegerField(source="assignment.left_clip_id", allow_null=True)
    right_clip = serializers.IntegerField(source="assignment.right_clip_id", allow_null=True)
    choice = serializers.CharField()
    note = serializers.CharField()
    created = serializers.DateTimeField()
