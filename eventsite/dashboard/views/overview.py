"""The map, the ranked queue and the timeline."""

from datetime import timedelta

import shapely
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from detection.models import Area, Event
from detection.pipelines.places.place_areas import outline_of
from eventsite.accounts.roles import person
from eventsite.dashboard import choices
from eventsite.dashboard.charts.sparklines import sparklines
from eventsite.dashboard.charts.timeline import timeline
from eventsite.dashboard.overview import area_map, empty_state, levels, ranking
from eventsite.dashboard.overview.data_status import DataStatus
from eventsite.dashboard.overview.list_filter import ListFilter
from eventsite.models import Visit

ORDER_NAMES = {
    "urgent": gettext_lazy("Most urgent first"),
    "strongest": gettext_lazy("Strongest first"),
    "newest": gettext_lazy("Newest first"),
}
# In the address but not in the form, which must pass them on.
_CARRIED = ("order", "new", "unplaced", "bbox", "min_severity")


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    status, query, user = DataStatus(timezone.now()), request.GET, person(request)
    last_visit = Visit.record(user, now=status.now, judged_at=status.judged_at)
    event_filter = ListFilter(query)
    events = new = on_any_day = Event.objects.none()
    if event_filter.is_valid():
        events, new = event_filter.listed(user), event_filter.new_to(user)
        on_any_day = event_filter.events(on_any_day=True)
    order = query.get("order", "")
    order = order if order in ORDER_NAMES else "urgent"
    page, rows = ranking.story_page(events, order, status.today, query.get("page"))
    since, until, area = (event_filter.cleaned_data.get(n) for n in ("since", "until", "area"))
    is_empty = not rows and not event_filter.errors
    area_names = choices.area_names()
    places = choices.places(area_names)
    if area and area.casefold() not in map(str.casefold, [*area_names, *places]):
        places[area] = area
    context = {
        "status": status,
        "filter": event_filter,
        "carried": {name: query[name] for name in _CARRIED if name in query},
        "area_names": area_names,
        "places": places,
        "groups": choices.groups(),
        "owners": choices.owners(user, event_filter.cleaned_data.get("owner", "")),
        "own_count": Event.objects.events().filter(triage__owner=user).count(),
        "periods": _periods(status),
        "is_narrowed": any(query[name] for name in query if name not in ("order", "page")),
        "is_only_new": event_filter.cleaned_data["new"],
        "last_visit": last_visit,
        "new_count": new.count(),
        "order": order,
        "order_names": ORDER_NAMES,
        "page": page,
        "rows": rows,
        "sparklines": sparklines([row.report.event for row in rows]),
        "event_count": events.count(),
        "empty": empty_state.explain(event_filter, query, status) if is_empty else None,
        "level_names": levels.NAMES,
        "map": area_map.map_data(events, with_quiet_areas=True) | {"focus": area or ""},
        "timeline": timeline(on_any_day, status, since, until),
    }
    return render(
        request, "overview/page.html", context, status=400 if event_filter.errors else 200
    )


def _periods(status: DataStatus) -> list[tuple[str, str | None]]:
    """Return the name and first day of each recent period that has posts, and of all days."""
    names = {1: _("Today"), 7: _("7 days"), 30: _("30 days")}
    starts = {name: status.today - timedelta(days - 1) for days, name in names.items()}
    recent = [(n, str(day)) for n, day in starts.items() if status.days and day <= status.days[-1]]
    return [*recent, (_("All days"), None)] if recent else []


@require_safe
def find_areas(request: HttpRequest) -> HttpResponse:
    return JsonResponse(choices.found_areas(request.GET.get("q", "")), safe=False)


@require_safe
@cache_control(private=True, no_cache=True)
def area_shapes(request: HttpRequest, area_set: int) -> HttpResponse:
    return JsonResponse(area_map.features(Area.objects.filter(area_set=area_set)), safe=False)


@require_safe
@cache_control(private=True, max_age=86_400)
def place_outline(request: HttpRequest) -> HttpResponse:
    if (shape := outline_of(request.GET.get("name", ""))) is None:
        raise Http404
    return HttpResponse(shapely.to_geojson(shape), content_type="application/geo+json")
