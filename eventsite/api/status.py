"""`/api/v1/status/`: can the events be trusted today?"""

from datetime import UTC

from django.conf import settings
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import Day, Event, Stage
from detection.models.source import Source
from eventsite.api.base import ApiView, BaseSerializer
from eventsite.monitoring import problems


class DaysSerializer(BaseSerializer):
    first = serializers.DateField(allow_null=True)
    last = serializers.DateField(allow_null=True)
    collected = serializers.IntegerField(source="count")
    waiting = serializers.IntegerField(help_text="Days with posts that detection has yet to see.")
    posts = serializers.IntegerField(help_text="Posts counted, without retweets.")


class StageSerializer(BaseSerializer):
    name = serializers.CharField()
    succeeded_at = serializers.DateTimeField(allow_null=True, default_timezone=UTC)
    failing = serializers.SerializerMethodField()

    def get_failing(self, stage: Stage) -> bool:
        return bool(stage.error)


class SourceSerializer(BaseSerializer):
    name = serializers.CharField()
    kind = serializers.ChoiceField(Source.Kind.values)
    state = serializers.SerializerMethodField()
    heard_at = serializers.DateTimeField(allow_null=True, default_timezone=UTC)
    complete_to = serializers.DateTimeField(allow_null=True, default_timezone=UTC)

    @extend_schema_field(serializers.ChoiceField(Source.State.values))
    def get_state(self, source: Source) -> str:
        return source.state(timezone.now()).value


class StatusSerializer(BaseSerializer):
    ok = serializers.BooleanField(help_text="False if `troubles` has any.")
    troubles = serializers.ListField(child=serializers.CharField())
    method = serializers.CharField()
    time_zone = serializers.CharField()
    simulated = serializers.BooleanField()
    events = serializers.IntegerField()
    alarms = serializers.IntegerField()
    days = DaysSerializer()
    stages = StageSerializer(many=True)
    sources = SourceSerializer(many=True)


class Status(ApiView):
    @extend_schema("get_status", responses=StatusSerializer)
    def get(self, request: Request) -> Response:
        """What has been collected, and how fresh each stage and source is."""
        found = problems.current(timezone.now())
        status = {
            "ok": not found,
            "troubles": [problem.message for problem in found],
            "method": settings.METHOD.name,
            "time_zone": settings.TIME_ZONE,
            "simulated": settings.DEMO,
            "events": Event.objects.events().count(),
            "alarms": Event.objects.alarms().count(),
            "days": Day.objects.coverage(),
            "stages": Stage.objects.order_by("name"),
            "sources": Source.objects.current(),
        }
        return Response(StatusSerializer(status).data)
