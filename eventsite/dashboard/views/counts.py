"""Counts, whether or not they alarmed: a group in every area, and any one series."""

import math
from datetime import date, timedelta
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from detection.models import EVERYWHERE, Area, DailyCount, Day, Event, KeywordGroup
from detection.pipelines.alarms.more_needed import more_needed
from detection.pipelines.alarms.series_days import series_days
from eventsite.dashboard import choices
from eventsite.dashboard.charts.day_chart import collected_within, count_chart
from eventsite.dashboard.charts.heat_map import heat_map
from eventsite.dashboard.overview.unlisted import unlisted
from eventsite.events.event_filter import within
from eventsite.events.search import found_among
from eventsite.events.thresholds import current_method

HEAT_MAP_DAYS, HEAT_MAP_AREAS = 35, 40
SERIES_DAYS = 91


class Choice(forms.Form):
    keyword_group = forms.CharField(required=False, label=gettext_lazy("Keyword group"))
    area = forms.CharField(required=False, label=gettext_lazy("Area"))
    until = forms.DateField(
        required=False,
        label=gettext_lazy("Last day"),
        input_formats=["%Y-%m-%d"],
        validators=[MinValueValidator(date(1990, 1, 1)), MaxValueValidator(date(2999, 1, 1))],
    )

    def clean_keyword_group(self) -> KeywordGroup | None:
        """With none named, take that of the latest event."""
        groups = KeywordGroup.objects.counted()
        if not (name := self.cleaned_data["keyword_group"]):
            latest = Event.objects.events().filter(group__in=groups).newest_first().first()
            return latest.group if latest else groups.order_by("name").first()
        if group := groups.filter(name__iexact=name).first():
            return group
        raise forms.ValidationError(_("No keyword group has that name."))

    def clean_area(self) -> Area:
        name = self.cleaned_data["area"] or EVERYWHERE
        if area := Area.objects.current().defer("shape").filter(name__iexact=name).first():
            return area
        if name == EVERYWHERE:
            return Area.objects.everywhere()
        raise forms.ValidationError(_("Keywords are not counted in an area of that name."))


def _window(request: HttpRequest, length: int) -> dict[str, Any]:
    """Return what both pages show, with `days` if there is anything to draw."""
    choice = Choice(request.GET)
    context: dict[str, Any] = {"choice": choice, "groups": choices.groups(only_counted=True)}
    latest = Day.objects.order_by("day").values_list("day", flat=True).last()
    if choice.is_valid() and latest and (group := choice.cleaned_data["keyword_group"]):
        last, step = min(choice.cleaned_data["until"] or latest, latest), timedelta(length)
        days = collected_within(last - step + timedelta(1), last)
        context |= {
            "group": group,
            "area": choice.cleaned_data["area"],
            "until": last,
            "days": days,
            "earlier": str(last - step) if collected_within(date.min, last - step) else None,
            "later": str(min(last + step, latest)) if last < latest else None,
        }
    return context


@require_safe
def areas_by_day(request: HttpRequest) -> HttpResponse:
    context = _window(request, HEAT_MAP_DAYS)
    if days := context.get("days"):
        group, names = context["group"], dict(Area.objects.current().values_list("id", "name"))
        counts = DailyCount.objects.filter(group=group, area__in=names, day__range=days)
        posts = dict(counts.values_list("area").annotate(Sum("post_count")))
        found = found_among(names, request.GET.get("q", ""))
        busiest = sorted(found, key=lambda a: (names[a] != EVERYWHERE, -posts.get(a, 0), names[a]))
        page = Paginator(busiest, HEAT_MAP_AREAS).get_page(request.GET.get("page"))
        figures = series_days([(group.id, area) for area in page], *days)
        context |= {"page": page, "heat": heat_map([names[area] for area in page], figures)}
        context["is_judged_by_peers"] = current_method().is_best
    status = 400 if context["choice"].errors else 200
    return render(request, "counts/heat_map.html", context, status=status)


@require_safe
def series(request: HttpRequest) -> HttpResponse:
    context = _window(request, SERIES_DAYS)
    context["area_names"] = choices.area_names()
    if days := context.get("days"):
        group, area = context["group"], context["area"]
        standing = (
            Event.objects.alarms()
            .of_keywords()
            .filter(within(Area.objects.filter(id=area.id)), group=group)
        )
        shown = standing.filter(end__gte=days[0], start__lte=days[1])
        alarms = list(
            shown.select_related("group", "area", "summary", "triage")
            .defer("area__shape")
            .newest_first()
        )
        figures, last = series_days([(group.id, area.id)], *days), days[1]
        chart = count_chart(figures, alarms)
        needed = more_needed(group, area, figures, current_method())[-1]
        context |= {
            "alarms": alarms,
            "chart": chart,
            "latest": chart.bars[-1],
            "more_needed": None if math.isnan(needed) else int(needed),
            "is_waiting": Day.objects.filter(
                day=last, day__lt=timezone.localdate(), is_stale=True
            ).exists(),
            "unlisted": unlisted(
                {"keyword_group": group.name, "area": area.name, "since": last, "until": last}
            ),
        }
    status = 400 if context["choice"].errors else 200
    return render(request, "counts/series.html", context, status=status)
