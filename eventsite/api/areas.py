"""`/api/v1/areas/`, as GeoJSON (RFC 7946)."""

import json
from typing import Any

from django.contrib.gis.db.models.functions import AsGeoJSON, ForcePolygonCW, Reverse
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import Area
from eventsite.api import paging
from eventsite.api.base import ApiView, BaseSerializer

_MULTIPOLYGON = {
    "type": "object",
    "nullable": True,
    "description": "A MultiPolygon in WGS 84; null for `Everywhere`.",
    "required": ["type", "coordinates"],
    "properties": {"type": {"type": "string"}, "coordinates": {"type": "array", "items": {}}},
}


class AreaPropertiesSerializer(BaseSerializer):
    name = serializers.CharField()


class AreaFeatureSerializer(BaseSerializer):
    type = serializers.CharField(default="Feature")
    id = serializers.IntegerField()
    properties = AreaPropertiesSerializer(source="*")
    geometry = serializers.SerializerMethodField()

    @extend_schema_field(_MULTIPOLYGON)
    def get_geometry(self, area: Any) -> Any:
        return area.geojson and json.loads(area.geojson)


class AreaCollectionSerializer(BaseSerializer):
    type = serializers.CharField(default="FeatureCollection")
    next = paging.next_field()
    features = AreaFeatureSerializer(many=True)


class AreaList(ApiView):
    @extend_schema(
        "list_areas", parameters=[paging.WholeListQuery], responses=AreaCollectionSerializer
    )
    def get(self, request: Request) -> Response:
        """The areas in use, and `Everywhere`, as a FeatureCollection."""
        areas, following = paging.newest(
            request, _drawn(Area.objects.current()), paging.WholeListQuery
        )
        return Response(AreaCollectionSerializer({"next": following, "features": areas}).data)


class AreaDetail(ApiView):
    @extend_schema("get_area", responses=AreaFeatureSerializer)
    def get(self, request: Request, id: int) -> Response:
        """One area as a Feature, even from a set that is no longer in use."""
        area = get_object_or_404(_drawn(Area.objects.all()), id=id)
        return Response(AreaFeatureSerializer(area).data)


def _drawn(areas: QuerySet[Area]) -> QuerySet[Area]:
    """GeoJSON's outer rings run anticlockwise."""
    geojson = AsGeoJSON(Reverse(ForcePolygonCW("shape")), precision=6)
    return areas.defer("shape").annotate(geojson=geojson)
