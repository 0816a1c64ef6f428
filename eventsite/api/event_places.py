"""`/api/v1/events/ID/places/`."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import Event
from detection.pipelines.events.places import event_places
from eventsite.api.base import ApiView, BaseSerializer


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
        return Response(PlacesSerializer(event_places(get_object_or_404(Event, id=id))).data)
