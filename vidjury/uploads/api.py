from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import ProjectAPIView
from accounts.names import MAX_NAME_LENGTH
from catalog.files.mapping import column_pairs, label_pairs
from vidjury.uploads.importing import Kind, Upload, import_table

KINDS = [kind.value for kind in Kind]


class TableUploadSerializer(serializers.Serializer):
    holds = serializers.ChoiceField(KINDS)
    file = serializers.FileField()
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    ratings = serializers.BooleanField(default=False, help_text="Scores of aspects from 0 to 1, as in UVE.")
    both_orders = serializers.BooleanField(default=False)
    columns = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Each is ours=yours."
    )
    labels = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Each is yours=ours."
    )


class TableReceiptSerializer(serializers.Serializer):
    names = serializers.ListField(child=serializers.CharField(), help_text="The study, reference or judges.")
    ids = serializers.ListField(child=serializers.IntegerField())
    created = serializers.BooleanField(help_text="False when the project already had exactly this.")
    rows = serializers.IntegerField()
    models = serializers.IntegerField()
    tasks = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())


class Tables(ProjectAPIView):
    serializer_class = TableUploadSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses={200: TableReceiptSerializer, 201: TableReceiptSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Import a file of votes, verdicts or scores, or a reference ranking."""
        data = self.validated()
        columns, labels = column_pairs(data.get("columns")), label_pairs(data.get("labels"))
        upload = Upload(
            Kind(data["holds"]),
            data["file"],
            data["name"],
            columns,
            labels,
            data["both_orders"],
            data["ratings"],
        )
        receipt = import_table(self.project, upload)
        return Response(TableReceiptSerializer(receipt).data, 201 if receipt.created else 200)
