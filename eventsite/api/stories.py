"""`/api/v1/stories/`."""

from typing import Any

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
from eventsite.api.serializers import EventPlaceSerializer
from eventsite.events.reports import reports, with_explanations
from summaries.models import Story, StoryEvent


class StoriesSerializer(serializers.ListSerializer[Any]):
    def to_representation(self, data: Any) -> list[Any]:
        """Give each story the `report` of its strongest event, in a fixed number of queries."""
        stories: list[Story] = list(data)
        leads = Event.objects.filter(id__in=[story.lead_id for story in stories if story.lead_id])
        by_event = {report.event.id: report for report in reports(with_explanations(leads))}
        for story in stories:
            vars(story)["report"] = by_event.get(story.lead_id or 0)
        return super().to_representation(stories)


class StorySerializer(BaseSerializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    summary = serializers.CharField(source="report.summary", allow_null=True)
    place = EventPlaceSerializer(source="report.place", allow_null=True)
    lead = serializers.IntegerField(
        source="lead_id", allow_null=True, help_text="Its strongest event; null if none stands."
    )
    events = serializers.SerializerMethodField(help_text="Its standing events, strongest first.")
    start = serializers.DateField(allow_null=True)
    end = serializers.DateField(allow_null=True)
    severity = serializers.FloatField()
    merged_into = serializers.IntegerField(source="merged_into_id", allow_null=True)

    class Meta:
        list_serializer_class = StoriesSerializer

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
        story = get_object_or_404(_with_events(), id=id)
        return Response(StorySerializer([story], many=True).data[0])


def _with_events() -> QuerySet[Story]:
    standing = StoryEvent.objects.filter(event__standing=Event.Standing.EVENT)
    strongest_first = standing.order_by("-event__severity", "-event__post_count", "event")
    return Story.objects.prefetch_related(Prefetch("members", strongest_first))
