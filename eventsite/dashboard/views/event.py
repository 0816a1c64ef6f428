"""One event, and people's labels on it."""

from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from detection.models import Area, Day, Event, Label
from detection.pipelines.counts import load_series
from detection.pipelines.labels import set_label
from eventsite.dashboard.area_map import map_data
from eventsite.dashboard.chart import Chart, count_chart
from eventsite.reports import reports, with_explanations
from summaries.core.tnt import MIN_GIST_POSTS
from summaries.models import Article
from summaries.pipelines.news_window import news_window


@require_safe
def event_page(request: HttpRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(with_explanations(Event.objects.all()), id=event_id)
    areas = Area.objects.filter(id=event.area_id)
    context = {
        "event": event,
        "report": next(reports([event])),
        "chart": _chart(event),
        "map": None
        if event.area.is_everywhere
        else map_data(areas, Event.objects.filter(id=event.id)),
        "has_articles": Article.objects.published(*news_window(event)).exists(),
        "min_gist_posts": MIN_GIST_POSTS,
        "verdicts": Label.Verdict.choices,
        "label": event.labels.filter(user=request.user.pk).first(),
    }
    return render(request, "event.html", context)


def _chart(event: Event) -> Chart | None:
    # Counts are kept for the groups and areas in use; a withdrawn event's may be neither.
    if event.group is None:
        return None
    is_counted = event.group.is_watched and Area.objects.current().contains(event.area)
    if not is_counted or not (calendar := Day.objects.calendar()):
        return None
    series = load_series(calendar, event.group.id, [event.area_id])
    return count_chart(series, event.start, event.end)


@require_POST
@permission_required("detection.add_label", raise_exception=True)
def label(request: HttpRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(Event, id=event_id)
    verdict = request.POST.get("verdict", "")
    if verdict not in Label.Verdict.values:
        return HttpResponseBadRequest("The verdict is event or not_event.")
    set_label(event, request.user.pk or 0, {"verdict": verdict}, now=timezone.now())
    return redirect("event", event.id)
