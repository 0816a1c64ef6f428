"""`/api/v1/keyword-groups/`."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import KeywordGroup
from eventsite.api import paging
from eventsite.api.base import ApiView, BaseSerializer


class KeywordGroupSerializer(BaseSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    event_type = serializers.CharField(source="event_type.name")
    aliases = serializers.ListField(child=serializers.CharField())
    watched = serializers.BooleanField(source="is_watched", help_text="False once it is dropped.")


class KeywordGroupList(ApiView):
    @extend_schema(
        "list_keyword_groups",
        parameters=[paging.WholeListQuery],
        responses=paging.page_of(KeywordGroupSerializer),
    )
    def get(self, request: Request) -> Response:
        """Every keyword group that is watched, or ever was."""
        groups = KeywordGroup.objects.select_related("event_type")
        return paging.page(request, groups, KeywordGroupSerializer, asked=paging.WholeListQuery)
