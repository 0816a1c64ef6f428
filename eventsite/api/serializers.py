"""An event as clients and exports get it. No post's coordinates or author are in it."""

from datetime import UTC
from typing import Any

from django.conf import settings
from rest_framework import serializers

from eventsite.reports import Report


class AreaSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class PostSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="external_id")
    created_at = serializers.DateTimeField(default_timezone=UTC)
    text = serializers.CharField()


class NewsSerializer(serializers.Serializer[Any]):
    title = serializers.CharField(source="article.title")
    url = serializers.CharField(source="article.url")
    published_at = serializers.DateTimeField(source="article.published_at", default_timezone=UTC)


class EventSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="event.id")
    kind = serializers.CharField(source="event.kind")
    standing = serializers.CharField(source="event.standing")
    merged_into = serializers.IntegerField(source="event.merged_into_id", allow_null=True)
    story = serializers.IntegerField(source="story_id", allow_null=True)
    title = serializers.CharField()
    event_type = serializers.CharField(source="event.group.event_type.name", allow_null=True)
    keyword_group = serializers.CharField(source="event.group.name", allow_null=True)
    area = AreaSerializer(source="event.area")
    start = serializers.DateField(source="event.start")
    end = serializers.DateField(source="event.end")
    post_count = serializers.IntegerField(source="event.post_count")
    expected_count = serializers.FloatField(source="event.expected_count")
    author_count = serializers.IntegerField(source="event.author_count", allow_null=True)
    tweet_user_ratio = serializers.FloatField(source="event.posts_per_author", allow_null=True)
    mu_max = serializers.FloatField(source="event.mu_max", allow_null=True)
    c2 = serializers.FloatField(source="event.c2", allow_null=True)
    c3 = serializers.FloatField(source="event.c3", allow_null=True)
    thin_evidence = serializers.BooleanField(source="summary.is_thin", allow_null=True)
    terms = serializers.ListField(child=serializers.CharField())
    top_posts = PostSerializer(many=True)
    gist_top_posts = PostSerializer(source="gist_top", many=True)
    news = NewsSerializer(many=True)
    simulated = serializers.SerializerMethodField()

    def get_simulated(self, report: Report) -> bool:
        return settings.DEMO
