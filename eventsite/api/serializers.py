"""An event as clients and exports get it. No post's coordinates or author are in it."""

from datetime import UTC

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from detection.core.geo.precision import Precision
from detection.core.official.waves import Kind
from detection.core.outbreaks.trend import Trend
from detection.models import Event, Triage
from eventsite.api.base import BaseSerializer
from eventsite.events.outbreaks import VERIFICATIONS
from eventsite.events.reports import NewsState, Report


class AreaSerializer(BaseSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


class EventPlaceSerializer(BaseSerializer):
    name = serializers.CharField()
    country = serializers.CharField(allow_null=True, help_text="Its ISO 3166 code.")
    precision = serializers.ChoiceField([precision.value for precision in Precision])
    lon = serializers.FloatField(help_text="The gazetteer's point, never a post's.")
    lat = serializers.FloatField()


class PostSerializer(BaseSerializer):
    id = serializers.CharField(source="external_id")
    created_at = serializers.DateTimeField(default_timezone=UTC)
    text = serializers.CharField()


class NewsSerializer(BaseSerializer):
    title = serializers.CharField(source="article.title")
    url = serializers.CharField(source="article.url")
    published_at = serializers.DateTimeField(source="article.published_at", default_timezone=UTC)
    shared_words = serializers.ListField(
        child=serializers.CharField(), help_text="Why it is linked."
    )


class RiseSerializer(BaseSerializer):
    series = serializers.CharField()
    days = serializers.IntegerField(help_text="In each of the series' periods: 1 or 7.")
    pattern = serializers.ChoiceField([kind.value for kind in Kind], source="kind")
    stage = serializers.CharField(allow_blank=True, help_text="`rising`, `declining` or `over`.")
    count = serializers.FloatField()
    expected = serializers.FloatField()
    peak_day = serializers.DateField()
    peak_count = serializers.FloatField()


class ReportedBySerializer(BaseSerializer):
    kind = serializers.ChoiceField(VERIFICATIONS)
    name = serializers.CharField(allow_blank=True, help_text="Empty for a member of the public.")
    url = serializers.CharField(allow_blank=True)
    trusted = serializers.BooleanField(source="is_trusted")
    at = serializers.DateTimeField(default_timezone=UTC)


class FigureSerializer(BaseSerializer):
    count = serializers.IntegerField()
    sentence = serializers.CharField()
    reported_by = ReportedBySerializer(source="source")


class OutbreakSerializer(BaseSerializer):
    trend = serializers.ChoiceField([trend.value for trend in Trend], help_text="As of today.")
    background = serializers.BooleanField(
        source="is_background", help_text="It is talk of research, rules or aid, not of illness."
    )
    verification = serializers.ChoiceField(VERIFICATIONS, help_text="The surest that has it.")
    source_count = serializers.IntegerField()
    article_count = serializers.IntegerField()
    first_reported_by = ReportedBySerializer(source="first", allow_null=True)
    cases = FigureSerializer(allow_null=True, help_text="The highest that has been reported.")
    deaths = FigureSerializer(allow_null=True)


class EventSerializer(BaseSerializer):
    id = serializers.IntegerField(source="event.id")
    kind = serializers.ChoiceField(Event.Kind.values, source="event.kind")
    standing = serializers.ChoiceField(Event.Standing.values, source="event.standing")
    state = serializers.SerializerMethodField()
    owner = serializers.CharField(allow_null=True, help_text="The username of whoever has it.")
    merged_into = serializers.IntegerField(
        source="event.merged_into_id", allow_null=True, help_text="A withdrawn event's successor."
    )
    story = serializers.IntegerField(source="story_id", allow_null=True)
    title = serializers.CharField()
    summary = serializers.CharField(help_text="What is being said, and how big it is.")
    place = EventPlaceSerializer(allow_null=True, help_text="Where it happened, if anywhere.")
    event_type = serializers.CharField(source="event.group.event_type.name", allow_null=True)
    keyword_group = serializers.CharField(source="event.group.name", allow_null=True)
    area = AreaSerializer(source="event.area")
    areas = AreaSerializer(many=True, help_text="`area`, then any others that its posts are in.")
    scope = serializers.ChoiceField(Event.Scope.values, source="event.scope")
    neighbour_ids = serializers.ListField(
        child=serializers.IntegerField(),
        source="event.neighbour_ids",
        help_text="The other areas that a cluster or a topic is in.",
    )
    start = serializers.DateField(source="event.start")
    end = serializers.DateField(source="event.end")
    post_count = serializers.IntegerField(source="event.post_count")
    expected_count = serializers.FloatField(source="event.expected_count")
    author_count = serializers.IntegerField(source="event.author_count", allow_null=True)
    severity = serializers.FloatField(source="event.severity")
    provisional = serializers.BooleanField(source="event.is_provisional")
    set_aside = serializers.ChoiceField(["", *Event.SetAside.values], source="event.set_aside")
    probability = serializers.FloatField(source="event.probability", allow_null=True)
    false_events_per_month = serializers.FloatField(
        source="event.false_events_per_month", allow_null=True
    )
    voice_count = serializers.IntegerField(source="event.voice_count", allow_null=True)
    tweet_user_ratio = serializers.FloatField(source="event.posts_per_author", allow_null=True)
    mu_max = serializers.FloatField(source="event.mu_max", allow_null=True)
    c2 = serializers.FloatField(source="event.c2", allow_null=True)
    c3 = serializers.FloatField(source="event.c3", allow_null=True)
    thin_evidence = serializers.BooleanField(source="explanation.is_thin", allow_null=True)
    terms = serializers.ListField(child=serializers.CharField())
    top_posts = PostSerializer(many=True)
    gist_top_posts = PostSerializer(source="gist_top", many=True)
    news = NewsSerializer(many=True)
    news_state = serializers.ChoiceField([state.value for state in NewsState])
    official = RiseSerializer(allow_null=True, help_text="If it is in an agency's own counts.")
    outbreak = OutbreakSerializer(allow_null=True, help_text="If it is a disease at a named place.")
    simulated = serializers.SerializerMethodField()

    @extend_schema_field(serializers.ChoiceField(Triage.State.values))
    def get_state(self, report: Report) -> str:
        event = report.event
        return event.triage.state if hasattr(event, "triage") else Triage.State.NEW.value

    def get_simulated(self, report: Report) -> bool:
        return settings.DEMO
