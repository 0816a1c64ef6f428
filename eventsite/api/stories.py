"""`/api/v1/stories/`."""

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import Event
from eventsite.api import paging
from eventsite.api.base import ApiView, BaseSerializer
from eventsite.api.events import FILTERS, chosen_events
from summaries.models import Story, StoryEvent


class StorySerializer(BaseSerializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    lead = serializers.IntegerField(
        source="lead_id", allow_null=True, help_text="Its strongest event; null if none stands."
    )
    events = serializers.SerializerMethodField(help_text="Its standing events, strongest first.")
    start = serializers.DateField(allow_null=True)
    end = serializers.DateField(allow_null=True)
    severity = serializers.FloatField()
    merged_into = serializers.IntegerField(source="merged_into_id", allow_null=True)

    def get_events(self, story: Story) -> list[int]:
        return [member.event_id for member in story.members.all()]


class StoryList(ApiView):
    @extend_schema(
        "list_stories",
        parameters=[*FILTERS, paging.PageQuery],
        responses=paging.page_of(StorySerializer),
    )
    def get(self, request: Request) -> Response:
        """Stories with an event that passes the filters, the most recently found first."""
        chosen = chosen_events(request, all_alarms=False).values("in_story__story")
        return paging.page(request, _with_events().filter(id__in=chosen), StorySerializer)


class StoryDetail(ApiView):
    @extend_schema("get_story", responses=StorySerializer)
    def get(self, request: Request, id: int) -> Response:
        """One story, even if it has been merged into another."""
        return Response(StorySerializer(get_object_or_404(_with_events(), id=id)).data)


def _with_events() -> QuerySet[Story]:
    standing = StoryEvent.objects.filter(event__standing=Event.Standing.EVENT)
    strongest_first = standing.order_by("-event__severity", "-event__post_count", "event")
    return Story.objects.prefetch_related(Prefetch("members", strongest_first))
