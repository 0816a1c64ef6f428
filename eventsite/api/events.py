"""`/api/v1/events/`, with each one's `places/`, and `/api/v1/alarms/`."""

from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import Event
from detection.models.event import EventQuerySet
from eventsite.api import paging
from eventsite.api.base import ApiView, BaseSerializer, refuse_blank
from eventsite.api.serializers import EventSerializer
from eventsite.events.event_filter import EventFilter
from eventsite.events.reports import reports, with_explanations
from summaries.pipelines.post_places import places_of_posts

_TYPES: dict[type[forms.Field], Any] = {
    forms.DateField: OpenApiTypes.DATE,
    forms.FloatField: float,
    forms.IntegerField: int,
}


class AlarmsToo(BaseSerializer):
    all_alarms = serializers.BooleanField(
        default=False, help_text="Also the alarms that do not meet the event rule."
    )


FILTERS = [
    OpenApiParameter(
        name,
        _TYPES.get(type(field), str),
        description=str(field.help_text),
        enum=[value for value, _ in getattr(field, "choices", ()) if value] or None,
    )
    for name, field in EventFilter.base_fields.items()
    if name != "all_alarms"
]
_TYPED = [parameter.name for parameter in FILTERS if parameter.enum or parameter.type is not str]


def chosen_events(request: Request, *, all_alarms: bool) -> EventQuerySet:
    refuse_blank(request, _TYPED)
    event_filter = EventFilter(request.query_params.dict() | {"all_alarms": all_alarms})
    if not event_filter.is_valid():
        raise ValidationError(event_filter.errors)
    return event_filter.events()


def _page(request: Request, *, all_alarms: bool) -> Response:
    events = with_explanations(chosen_events(request, all_alarms=all_alarms))
    return paging.page(request, events, EventSerializer, reports)


class EventList(ApiView):
    @extend_schema(
        "list_events",
        parameters=[*FILTERS, AlarmsToo, paging.PageQuery],
        responses=paging.page_of(EventSerializer),
    )
    def get(self, request: Request) -> Response:
        """Events, the most recently found first."""
        return _page(request, **AlarmsToo.of_query(request))


class AlarmList(ApiView):
    @extend_schema(
        "list_alarms",
        parameters=[*FILTERS, paging.PageQuery],
        responses=paging.page_of(EventSerializer),
    )
    def get(self, request: Request) -> Response:
        """Every alarm that stands, whether or not it meets the event rule."""
        return _page(request, all_alarms=True)


class EventDetail(ApiView):
    @extend_schema("get_event", responses=EventSerializer)
    def get(self, request: Request, id: int) -> Response:
        """One event or alarm, even if it has been withdrawn."""
        event = get_object_or_404(with_explanations(Event.objects.all()), id=id)
        return Response(EventSerializer(next(reports([event]))).data)


class PlaceSerializer(BaseSerializer):
    name = serializers.CharField()
    full_name = serializers.CharField()
    precision = serializers.CharField()
    lon = serializers.FloatField(help_text="The gazetteer's point, never a post's.")
    lat = serializers.FloatField()
    posts = serializers.IntegerField()


class PlacesSerializer(BaseSerializer):
    posts = serializers.IntegerField(help_text="How many were looked at. Every count is of these.")
    is_sample = serializers.BooleanField()
    placed_by = serializers.DictField(child=serializers.IntegerField())
    precision = serializers.DictField(child=serializers.IntegerField())
    unplaced = serializers.IntegerField()
    sent_from = PlaceSerializer(allow_null=True)
    about = PlaceSerializer(allow_null=True, help_text="Only if they are about somewhere else.")


class EventPlaces(ApiView):
    @extend_schema("get_event_places", responses=PlacesSerializer)
    def get(self, request: Request, id: int) -> Response:
        """How an event's posts were placed, where they came from, and where they are about."""
        return Response(PlacesSerializer(places_of_posts(get_object_or_404(Event, id=id))).data)
