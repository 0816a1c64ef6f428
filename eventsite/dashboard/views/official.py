"""An agency's own series: their list, and each one beside the posts."""

from datetime import date

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from detection.core.errors import printable
from detection.models import Event, KeywordGroup, OfficialSeries
from detection.pipelines.official.watching import scores_of
from eventsite.dashboard import choices
from eventsite.templatetags.official import card

SERIES_A_PAGE, PERIODS_SHOWN = 50, 180


@require_safe
def series_list(request: HttpRequest) -> HttpResponse:
    series = OfficialSeries.objects.select_related("group").defer("scores").order_by("name")
    page = Paginator(series, SERIES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "counts/official/list.html", {"page": page})


@require_safe
def series_page(request: HttpRequest, series_id: int) -> HttpResponse:
    """Any keyword group can be tried beside it. Pages go back in time."""
    series = get_object_or_404(OfficialSeries, id=series_id)
    tried = printable(request.GET.get("keyword_group", ""))
    group = KeywordGroup.objects.watched().filter(name__iexact=tried).first() or series.group
    days: list[date] = scores_of(series)["day"].reverse().to_list()
    page = Paginator(days, PERIODS_SHOWN).get_page(request.GET.get("page"))
    first, last = (page[-1], page[0]) if days else (date.max, date.max)
    events = Event.objects.events().filter(series=series, end__gte=first, start__lte=last)
    context = {
        "card": card(series, group, first, last),
        "page": page,
        "groups": choices.groups(),
        "events": events.select_related("summary", "area", "triage").newest_first(),
    }
    return render(request, "counts/official/series.html", context)
