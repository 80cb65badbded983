"""JSON bodies are held to the types that the OpenAPI document gives, where DRF would convert them."""

from collections.abc import Mapping
from typing import IO, Any

from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError

KINDS: dict[type[serializers.Field], tuple[str, tuple[type, ...]]] = {
    serializers.BooleanField: ("true or false", (bool,)),
    serializers.CharField: ("text", (str,)),
    serializers.ChoiceField: ("text", (str,)),
    serializers.FloatField: ("a number", (int, float)),
    serializers.IntegerField: ("a number", (int, float)),
    serializers.PrimaryKeyRelatedField: ("an id", (int,)),
}


def _check(field: Any, value: object, name: str) -> None:
    if value is None or field.read_only:
        return
    if isinstance(value, dict) and isinstance(field, serializers.Serializer):
        for key in field.fields.keys() & value.keys():
            _check(field.fields[key], value[key], key)
    elif isinstance(value, dict | list) and (child := getattr(field, "child", None)):
        for item in value.values() if isinstance(value, dict) else value:
            _check(child, item, name)
    for kind, (wanted, types) in KINDS.items():
        if isinstance(field, kind) and type(value) not in types:
            raise ParseError(f"{name} must be {wanted}.")


class TypedJSONParser(parsers.JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        try:
            body = super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None
        if parser_context and getattr(parser_context["view"], "serializer_class", None):
            _check(parser_context["view"].get_serializer(), body, "The body")
        return body
