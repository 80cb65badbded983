from typing import Any

from rest_framework import serializers

from catalog.files.layouts.matching import MAX_SAMPLE
from catalog.files.layouts.terms import Answer, Layout
from catalog.importing.staging import Sent
from catalog.limits import MAX_PATH_LENGTH
from catalog.models import ClipImport, ImportState


def _sizes(help_text: str) -> serializers.ListField:
    number = serializers.IntegerField(min_value=0, max_value=2**50)
    return serializers.ListField(child=number, required=False, help_text=help_text)


class PiecesSerializer(serializers.Serializer):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), min_length=1, max_length=100
    )
    path = serializers.ListField(
        child=serializers.CharField(max_length=MAX_PATH_LENGTH, trim_whitespace=False),
        required=False,
        help_text="For each file, its path in the folder, as in model/task.mp4. Its own name by default.",
    )
    offset = _sizes("For files sent in pieces, where each piece starts.")
    size = _sizes("For files sent in pieces, the size of each whole file.")

    def validate(self, data: dict[str, Any]) -> dict[str, list[Sent]]:
        files, lengths = data["file"], [file.size for file in data["file"]]
        columns = (
            data.get("path") or [file.name for file in files],
            files,
            lengths,
            data.get("offset") or [0] * len(files),
            data.get("size") or lengths,
        )
        if any(len(column) != len(files) for column in columns):
            raise serializers.ValidationError("Give path, offset and size once for each file, or not at all.")
        return {"pieces": list(map(Sent, *columns))}


class FileMatchSerializer(serializers.Serializer):
    file = serializers.CharField(trim_whitespace=False)
    model = serializers.CharField()
    task = serializers.CharField(max_length=500)
    sample = serializers.IntegerField(min_value=0, max_value=MAX_SAMPLE, default=0)


class ImportOptionsSerializer(serializers.Serializer):
    prompts = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Uploaded paths."
    )
    manifest = serializers.CharField(required=False, allow_blank=True, help_text="An uploaded path.")
    columns = serializers.ListField(child=serializers.CharField(), required=False, help_text="As task=uid.")
    layout = serializers.ChoiceField([way.value for way in Layout], required=False, allow_blank=True)
    pattern = serializers.CharField(required=False, allow_blank=True, max_length=500)
    model = serializers.CharField(required=False, allow_blank=True, max_length=200)
    index_base = serializers.ChoiceField(["0", "1"], required=False, allow_blank=True)
    samples = serializers.ChoiceField([answer.value for answer in Answer], required=False, allow_blank=True)
    fixes = FileMatchSerializer(
        many=True, required=False, help_text="Matches by hand, added to earlier ones."
    )


class FileProblemSerializer(serializers.Serializer):
    file = serializers.CharField()
    reason = serializers.CharField()


class ImportedModelSerializer(serializers.Serializer):
    model = serializers.CharField()
    clips = serializers.IntegerField()
    missing = serializers.IntegerField()


class MissingClipSerializer(serializers.Serializer):
    model = serializers.CharField()
    task = serializers.CharField()


class ImportSummarySerializer(serializers.Serializer):
    read_as = serializers.CharField(source="layout")
    tasks = serializers.IntegerField()
    tasks_without_prompt = serializers.IntegerField()
    models = ImportedModelSerializer(many=True)
    unmatched = FileProblemSerializer(many=True)
    unreadable = FileProblemSerializer(many=True)


class ImportPlanSerializer(ImportSummarySerializer):
    matched = FileMatchSerializer(many=True)
    missing = MissingClipSerializer(many=True)


class ImportOutcomeSerializer(ImportSummarySerializer):
    added = serializers.IntegerField()
    replaced = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    reencoded = serializers.IntegerField()
    tasks_changed = serializers.IntegerField()


class ClipImportSerializer(serializers.ModelSerializer):
    stage = serializers.ChoiceField(ImportState.choices, source="state", read_only=True)
    options = ImportOptionsSerializer(read_only=True)
    outcome = ImportOutcomeSerializer(read_only=True, allow_null=True)

    class Meta:
        model = ClipImport
        fields = ["id", "stage", "options", "done", "total", "outcome", "error", "created"]
        read_only_fields = fields
