from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request


class Paging(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        for name in ("page", "page_size"):
            values = request.query_params.getlist(name)
            if len(values) > 1 or not all(value.isascii() and value.isdigit() for value in values):
                raise ValidationError({name: ["Give one whole number."]})
        return super().paginate_queryset(queryset, request, view)
