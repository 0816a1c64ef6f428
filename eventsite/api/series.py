"""`/api/v1/series/`: one keyword group's daily counts in one area."""

import math
from datetime import date
from typing import TypeVar

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import EVERYWHERE, Area, Day, KeywordGroup
from detection.pipelines.alarms.more_needed import more_needed
from detection.pipelines.alarms.series_days import series_days
from eventsite.api.base import ApiView, BaseSerializer
from eventsite.api.serializers import AreaSerializer
from eventsite.events.thresholds import current_method

_FIGURES = ("count", "expected", "threshold", "score", "more_needed")

Row = TypeVar("Row", Area, KeywordGroup)


class SeriesQuery(BaseSerializer):
    keyword_group = serializers.CharField(help_text="A watched keyword group's name.")
    area = serializers.CharField(default=EVERYWHERE, help_text="The name of an area in use.")
    since = serializers.DateField(required=False, help_text="By default the first collected day.")
    until = serializers.DateField(required=False, help_text="By default the last collected day.")


class DaySerializer(BaseSerializer):
    day = serializers.DateField()
    coverage = serializers.ChoiceField(["collected", "partial", "unfinished", "missing"])
    count = serializers.IntegerField(allow_null=True, help_text="Null, not 0, on a missing day.")
    expected = serializers.FloatField(allow_null=True)
    threshold = serializers.FloatField(allow_null=True, help_text="A count above it signals.")
    score = serializers.FloatField(allow_null=True)
    more_needed = serializers.IntegerField(
        allow_null=True, help_text="How many more posts, by different people, would list an event."
    )


class SeriesSerializer(BaseSerializer):
    keyword_group = serializers.CharField()
    area = AreaSerializer()
    days = DaySerializer(many=True)


class Series(ApiView):
    @extend_schema("get_series", parameters=[SeriesQuery], responses=SeriesSerializer)
    def get(self, request: Request) -> Response:
        """Counts beside what was expected, for each day from the first collected to the last."""
        query = SeriesQuery.of_query(request)
        group = _named(KeywordGroup.objects.counted(), query["keyword_group"])
        area = _named(Area.objects.current().defer("shape"), query["area"])
        since, until = query.get("since", date.min), query.get("until", date.max)
        if since > until:
            raise ValidationError({"until": "The last day is before the first."})
        series = {
            "keyword_group": group.name,
            "area": area,
            "days": _days(group, area, since, until),
        }
        return Response(SeriesSerializer(series).data)


def _named(rows: QuerySet[Row], name: str) -> Row:
    if row := rows.filter(name=name).first() or rows.filter(name__iexact=name).first():
        return row
    raise NotFound(f"No {rows.model._meta.verbose_name} in use has that name.")


def _days(group: KeywordGroup, area: Area, since: date, until: date) -> list[dict[str, object]]:
    stored = Day.objects.coverage()
    if not stored["count"] or since > stored["last"] or until < stored["first"]:
        return []
    first, last = max(since, stored["first"]), min(until, stored["last"])
    found = series_days([(group.id, area.id)], first, last)
    needed = more_needed(group, area, found, current_method())
    columns = found.count[0], found.expected[0], found.threshold[0], found.score[0], needed
    figures = zip(*(column.tolist() for column in columns), strict=True)
    return [
        {"day": day, "coverage": coverage}
        | {name: n if math.isfinite(n) else None for name, n in zip(_FIGURES, row, strict=True)}
        for day, coverage, row in zip(found.days, found.coverage, figures, strict=True)
    ]
