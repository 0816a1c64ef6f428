"""What a briefing cannot know, in sentences."""

from django.template.defaultfilters import date as format_date
from django.utils import timezone
from django.utils.translation import gettext as _

from detection.models import Day
from detection.models.day import span
from detection.models.source import Gap
from eventsite.briefing.period import Period
from eventsite.dashboard.overview.data_status import DataStatus
from eventsite.dashboard.wording import days_between
from summaries.models import Article


def sentences(period: Period, status: DataStatus) -> list[str]:
    first, last = period.since, period.until
    start, stop = span(first, last)
    thin = Day.objects.filter(
        day__range=(first, last), coverage__in=[Day.Coverage.PARTIAL, Day.Coverage.MISSING]
    )
    runs = {
        _("No posts were collected: %(days)s."): status.gaps_within(first, last),
        _("Only some posts were collected: %(days)s."): [
            (day, day) for day in thin.order_by("day").values_list("day", flat=True)
        ],
        _("Posts still wait for detection: %(days)s."): [
            (day, day) for day in status.waiting if first <= day <= last and day < status.today
        ],
    }
    said = [
        pattern % {"days": _(", ").join(days_between(*run) for run in found)}
        for pattern, found in runs.items()
        if found
    ]
    for gap in Gap.objects.filter(start__lt=stop, stop__gt=start).select_related("source"):
        times = (format_date(timezone.localtime(at), "j M H:i") for at in (gap.start, gap.stop))
        said.append(
            _("Posts from %(name)s are missing: %(times)s.")
            % {"name": gap.source.name, "times": " – ".join(times)}
        )
    if not Article.objects.published(start, stop).exists():
        said.append(_("No news articles were collected."))
    return said + (_of_today(status) if first <= status.today <= last else [])


def _of_today(status: DataStatus) -> list[str]:
    silent = _("No posts are arriving from %(name)s.")
    failed = _("%(name)s: the last run failed, so this list may be out of date.")
    return [
        *(silent % {"name": source.name} for source, _state in status.failing_sources),
        *([_("No news is arriving: every feed is failing.")] if status.is_news_cut_off else []),
        *(failed % {"name": stage.name} for stage in status.failed),
        _("Today is unfinished, so its counts are provisional."),
    ]
