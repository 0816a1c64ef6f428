"""The map and the list of events."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from detection.core.ears import FIRST_SCORED_DAY
from detection.models import EVERYWHERE, Area, Day, Event, KeywordGroup, Stage
from eventsite.dashboard.area_map import map_data
from eventsite.event_filter import EventFilter
from eventsite.reports import reports, with_explanations

EVENTS_A_PAGE = 25


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    event_filter = EventFilter(request.GET)
    events = event_filter.events() if event_filter.is_valid() else Event.objects.none()
    is_by_strength = request.GET.get("order") != "newest"
    ordered = events.strongest_first() if is_by_strength else events.newest_first()
    page = Paginator(with_explanations(ordered), EVENTS_A_PAGE).get_page(request.GET.get("page"))
    areas = Area.objects.on_map()
    area_names = areas.order_by("name").values_list("name", flat=True)
    context = {
        "filter": event_filter,
        "is_by_strength": is_by_strength,
        "area_names": [EVERYWHERE, *area_names],
        "groups": KeywordGroup.objects.watched()
        .order_by("event_type__name", "name")
        .values("name", "event_type__name"),
        "page": page,
        "reports": list(reports(page)),
        "everywhere_count": events.filter(area__area_set=None).count(),
        "map": map_data(areas, events) | {"focus": event_filter.cleaned_data.get("area")},
        "days": Day.objects.coverage(),
        "first_scored_day": FIRST_SCORED_DAY,
        "failed_stages": Stage.objects.exclude(error=""),
    }
    return render(request, "overview.html", context, status=400 if event_filter.errors else 200)
