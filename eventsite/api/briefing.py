"""`/api/v1/briefing/`."""

from datetime import UTC

from django.conf import settings
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import Triage
from eventsite.api.base import ApiView, BaseSerializer, refuse_blank
from eventsite.api.serializers import EventPlaceSerializer, OutbreakSerializer
from eventsite.briefing.contents import Briefing, brief
from eventsite.briefing.entries import Change, Entry
from eventsite.briefing.period import PeriodForm


class BriefingArticleSerializer(BaseSerializer):
    title = serializers.CharField()
    url = serializers.CharField()
    published_at = serializers.DateTimeField(default_timezone=UTC)


class BriefingNoteSerializer(BaseSerializer):
    user = serializers.CharField(source="user.username")
    at = serializers.DateTimeField(default_timezone=UTC)
    text = serializers.CharField(source="after")


class BriefingDaySerializer(BaseSerializer):
    day = serializers.DateField()
    count = serializers.IntegerField(allow_null=True, help_text="Null if it was not collected.")


class BriefingStorySerializer(BaseSerializer):
    id = serializers.IntegerField(source="lead.story_id", allow_null=True)
    lead = serializers.IntegerField(
        source="lead.event.id", help_text="The event that is summed up."
    )
    changes = serializers.ListField(
        child=serializers.ChoiceField(Change.values), help_text="Empty if it merely continues."
    )
    title = serializers.CharField(source="lead.title")
    summary = serializers.CharField()
    place = EventPlaceSerializer(source="lead.place", allow_null=True)
    start = serializers.DateField()
    end = serializers.DateField()
    severity = serializers.FloatField(source="lead.event.severity")
    outbreak = OutbreakSerializer(source="lead.outbreak", allow_null=True)
    state = serializers.ChoiceField(Triage.State.values, source="team.state")
    owner = serializers.CharField(source="team.owner", allow_null=True)
    counts = serializers.SerializerMethodField()
    news = BriefingArticleSerializer(source="articles", many=True)
    notes = BriefingNoteSerializer(many=True, help_text="The team's comments, newest first.")

    @extend_schema_field(BriefingDaySerializer(many=True))
    def get_counts(self, entry: Entry) -> list[dict[str, object]]:
        return [{"day": day, "count": count} for day, count in entry.counts.items()]


class BriefingSerializer(BaseSerializer):
    since = serializers.DateField(source="period.since")
    until = serializers.DateField(source="period.until")
    stories = BriefingStorySerializer(source="entries", many=True)
    not_collected = serializers.ListField(child=serializers.CharField())
    simulated = serializers.SerializerMethodField()

    def get_simulated(self, briefing: Briefing) -> bool:
        return settings.DEMO


class BriefingDetail(ApiView):
    @extend_schema(
        "get_briefing",
        parameters=[
            OpenApiParameter(name, OpenApiTypes.DATE, description=str(field.help_text))
            for name, field in PeriodForm.base_fields.items()
        ],
        responses=BriefingSerializer,
    )
    def get(self, request: Request) -> Response:
        """The stories of some days as they then stood, strongest first, and what was missed."""
        refuse_blank(request, PeriodForm.base_fields)
        form, now = PeriodForm(request.query_params), timezone.now()
        if not form.is_valid():
            raise serializers.ValidationError(
                {n: list(map(str, e)) for n, e in form.errors.items()}
            )
        return Response(BriefingSerializer(brief(form.period(now), now=now)).data)
