"""Cursor paging. A cursor is a row's key, so rows that come or go meanwhile shift no page."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from eventsite.api.base import BaseSerializer

PAGE_SIZE = 50
MAX_PAGE_SIZE = 500

Row = TypeVar("Row", bound=Model)


class _NewestFirst(CursorPagination):
    ordering = "-pk"


class PageSize(BaseSerializer):
    page_size = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=PAGE_SIZE)


class PageQuery(PageSize):
    cursor = serializers.CharField(required=False, help_text="From `next`.")


class WholeListQuery(PageQuery):
    """For lists that are short, and wanted whole."""

    page_size = serializers.IntegerField(
        min_value=1, max_value=MAX_PAGE_SIZE, default=MAX_PAGE_SIZE
    )


def next_field() -> serializers.URLField:
    return serializers.URLField(allow_null=True, help_text="The next page; null on the last.")


@cache
def page_of(shape: type[BaseSerializer]) -> Any:
    """Describe a page of these for the OpenAPI document."""
    name = shape.__name__.removesuffix("Serializer") + "Page"
    return inline_serializer(name, {"next": next_field(), "results": shape(many=True)})


def link(request: Request, cursor: object) -> str:
    return replace_query_param(request.build_absolute_uri(), "cursor", str(cursor))


def newest(
    request: Request, rows: QuerySet[Row], asked: type[PageQuery]
) -> tuple[list[Row], str | None]:
    """Return the page that the request asks for, highest id first, and the next one's address."""
    pages = _NewestFirst()
    pages.page_size = asked.of_query(request)["page_size"]
    try:
        return pages.paginate_queryset(rows, request) or [], pages.get_next_link()
    except (NotFound, ValueError) as error:
        raise serializers.ValidationError({"cursor": "Take it from `next`."}) from error


def page(
    request: Request,
    rows: QuerySet[Row],
    shape: type[BaseSerializer],
    prepare: Callable[[Sequence[Row]], Iterable[object]] = list,
    asked: type[PageQuery] = PageQuery,
) -> Response:
    shown, following = newest(request, rows, asked)
    return Response({"next": following, "results": shape(prepare(shown), many=True).data})
