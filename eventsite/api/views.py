"""`/api/v1/events/`."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import pagination, viewsets
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import Event
from eventsite.api.serializers import EventSerializer
from eventsite.event_filter import EventFilter
from eventsite.reports import reports, with_explanations


class ByIdPagination(pagination.CursorPagination):
    """An id never changes, so a client that pages while events grow misses none."""

    ordering = "-id"
    page_size = 50


class EventViewSet(viewsets.GenericViewSet[Event]):
    queryset = Event.objects.none()
    serializer_class = EventSerializer
    pagination_class = ByIdPagination
    lookup_value_regex = "[0-9]{1,18}"

    @extend_schema(
        parameters=[
            OpenApiParameter(name, description=str(field.help_text))
            for name, field in EventFilter.base_fields.items()
        ]
    )
    def list(self, request: Request) -> Response:
        """Events, the most recently found first."""
        event_filter = EventFilter(request.query_params)
        if not event_filter.is_valid():
            raise ValidationError(event_filter.errors)
        page = self.paginate_queryset(with_explanations(event_filter.events())) or []
        return self.get_paginated_response(EventSerializer(reports(page), many=True).data)

    def retrieve(self, request: Request, pk: str) -> Response:
        """One event or alarm, even if it has been withdrawn."""
        event = get_object_or_404(with_explanations(Event.objects.all()), pk=pk)
        return Response(EventSerializer(next(reports([event]))).data)
