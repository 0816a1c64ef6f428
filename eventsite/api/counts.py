"""An agency's own counts: adding them, and reading them with their scores."""

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ParseError, PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from detection.core.errors import UserError
from detection.models import OfficialSeries
from detection.pipelines.official.beside_posts import side_by_side
from detection.pipelines.official.storing import store_counts
from detection.sources.counts import read_objects
from eventsite.accounts.roles import Role, has_role, person
from eventsite.api.base import ApiView, BaseSerializer

MAX_COUNTS = 10_000


@extend_schema_field({"oneOf": [{"type": "number"}, {"type": "string"}]})
class CellField(serializers.CharField):
    """A number, or text as a table would have it."""


class NewCountSerializer(BaseSerializer):
    series = serializers.CharField()
    day = serializers.CharField(help_text="A date, or a week such as `2024-W01`.")
    count = CellField(help_text="A number. `<5` or a negative one is stored as a gap.")
    total = CellField(required=False, help_text="What the count is out of.")
    place = serializers.CharField(required=False, help_text="An area, town, region or country.")
    keyword_group = serializers.CharField(required=False)


class NewCountsSerializer(BaseSerializer):
    counts = NewCountSerializer(many=True, max_length=MAX_COUNTS)  # type: ignore[call-arg]
    weeks = serializers.ChoiceField(["iso", "mmwr"], required=False)


class CountsReceiptSerializer(BaseSerializer):
    series = serializers.IntegerField()
    stored = serializers.IntegerField(help_text="Periods that had no value.")
    revised = serializers.IntegerField()
    repeated = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())


class OfficialSeriesSerializer(BaseSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    days = serializers.IntegerField(help_text="In each period: 1 or 7.")
    place = serializers.CharField(allow_blank=True)
    keyword_group = serializers.CharField(source="group.name", allow_null=True)


class OfficialSeriesListSerializer(BaseSerializer):
    results = OfficialSeriesSerializer(many=True)


class PeriodSerializer(BaseSerializer):
    day = serializers.DateField(help_text="Its first.")
    count = serializers.FloatField(allow_null=True)
    expected = serializers.FloatField(allow_null=True)
    threshold = serializers.FloatField(allow_null=True)
    posts = serializers.FloatField(allow_null=True, help_text="Of the series' group and place.")


class AgreementSerializer(BaseSerializer):
    weeks = serializers.IntegerField()
    correlation = serializers.FloatField()
    correlation_range = serializers.ListField(child=serializers.FloatField(), help_text="95%.")
    lead_days = serializers.IntegerField(allow_null=True, help_text="Negative if the posts lag.")
    lead_range = serializers.ListField(child=serializers.IntegerField(), allow_null=True)


class SideBySideSerializer(BaseSerializer):
    series = OfficialSeriesSerializer()
    periods = PeriodSerializer(many=True, help_text="The latest may still be incomplete.")
    agreement = AgreementSerializer(allow_null=True, help_text="Null on too little data.")


class Counts(ApiView):
    @extend_schema("list_counts", responses=OfficialSeriesListSerializer)
    def get(self, request: Request) -> Response:
        """The official series that are stored."""
        series = OfficialSeries.objects.select_related("group").defer("scores").order_by("name")
        return Response(OfficialSeriesListSerializer({"results": series}).data)

    @extend_schema("add_counts", request=NewCountsSerializer, responses=CountsReceiptSerializer)
    def post(self, request: Request) -> Response:
        """Store official counts, all or none. For annotators and admins.

        A period's latest value stands, so it is safe to retry. The next detection run scores them.
        """
        if settings.DEMO or not has_role(request.user, Role.ANNOTATOR):
            raise PermissionDenied(
                "Only annotators and admins can add counts, and not to the demo."
            )
        given = NewCountsSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        try:
            counts = read_objects(given.validated_data["counts"], given.validated_data.get("weeks"))
            report = store_counts(
                counts, "API", person=person(request).username, now=timezone.now()
            )
        except UserError as problem:
            raise ParseError(str(problem)) from problem
        return Response(CountsReceiptSerializer(report).data)


class CountsDetail(ApiView):
    @extend_schema("get_counts", responses=SideBySideSerializer)
    def get(self, request: Request, id: int) -> Response:
        """An official series as it was last scored, beside the posts of its group and place."""
        series = get_object_or_404(OfficialSeries, id=id)
        both = side_by_side(series, series.group)
        found = {"series": series, "periods": both.periods.to_dicts(), "agreement": both.agreement}
        return Response(SideBySideSerializer(found).data)
