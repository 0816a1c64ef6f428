"""`/api/v1/changes/`."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import Event
from eventsite.api import paging
from eventsite.api.base import ApiView, BaseSerializer
from eventsite.api.schema import error
from eventsite.api.serializers import EventSerializer
from eventsite.events import changes
from eventsite.events.reports import reports, with_explanations


class ChangeQuery(paging.PageSize):
    cursor = serializers.RegexField(
        changes.CURSOR, required=False, help_text="The last `cursor` that you got; none at first."
    )


class ChangePageSerializer(BaseSerializer):
    cursor = serializers.CharField(help_text="Store this with the results, and send it next time.")
    next = paging.next_field()
    results = EventSerializer(many=True)


class ChangeList(ApiView):
    @extend_schema(
        "list_changes",
        parameters=[ChangeQuery],
        responses={
            200: ChangePageSerializer,
            410: error("The cursor is another database's. Empty your copy and start with none."),
        },
    )
    def get(self, request: Request) -> Response:
        """Every event and alarm that has changed since the cursor, withdrawn ones too.

        Store each under its id, in place of what you had, to hold exactly what the server does.
        """
        query = ChangeQuery.of_query(request)
        try:
            found = changes.since(query.get("cursor"), limit=query["page_size"])
        except changes.ForeignCursorError:
            detail = "The database has been restored or replaced. Start again with no cursor."
            return Response({"detail": detail}, status.HTTP_410_GONE)
        events = with_explanations(Event.objects.filter(id__in=found.event_ids).order_by("id"))
        following = paging.link(request, found.cursor) if found.has_more else None
        page = {"cursor": found.cursor, "next": following, "results": reports(events)}
        return Response(ChangePageSerializer(page).data)
