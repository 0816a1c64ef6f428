"""Why a list of events is empty. "Nothing unusual" is said only when it is known."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from django.http import QueryDict

from detection.models import Area, KeywordGroup
from eventsite.dashboard.overview.data_status import DataStatus
from eventsite.dashboard.overview.unlisted import Unlisted, list_url, unlisted
from eventsite.events.event_filter import EventFilter
from eventsite.events.thresholds import current_method
from summaries.models import Article

_DAYS = ("since", "until", "all_alarms")
# These choose the series that were judged. Any other choice can only hide what was found in them.
_SERIES = (*_DAYS, "area", "keyword_group", "event_type")


@dataclass(frozen=True)
class Hidden:
    """The events that fewer choices would list."""

    count: int
    url: str


@dataclass(frozen=True)
class EmptyState:
    reason: str
    history_days: int
    uncollected_days: int
    hidden: Hidden | None
    unlisted: Unlisted


def explain(valid: EventFilter, query: QueryDict, status: DataStatus) -> EmptyState:
    since, until = valid.cleaned_data["since"], valid.cleaned_data["until"]
    days = [day for day in status.days if (since or date.min) <= day <= (until or date.max)]
    history_days = current_method().history_days
    chosen = {name: query[name] for name in valid.fields if query.get(name)}
    series = {name: value for name, value in chosen.items() if name in _SERIES}
    hidden = _hidden(series) or _hidden({n: value for n, value in chosen.items() if n in _DAYS})
    rises = unlisted(series)
    if not (days or hidden or _has_watched_news(since, until)):
        has_any = status.days or Article.objects.watched().exists()
        reason = "not_collected" if has_any else "no_posts"
    elif status.failed:
        reason = "failed"
    elif chosen != series or not _is_watched(valid):
        reason = "no_fit"
    elif not days:
        reason = "no_fit" if hidden else "only_news"
    elif status.days.index(days[-1]) + 1 < history_days:
        reason = "short_history"
    elif set(days) & set(status.waiting) - {status.today}:
        reason = "waiting"
    else:
        reason = rises.reason or ("quiet_here" if hidden else "quiet")
    asked = (min(until or days[-1], status.today) - (since or days[0])).days + 1 if days else 0
    return EmptyState(reason, history_days, max(asked - len(days), 0), hidden, rises)


def _hidden(choices: Mapping[str, object]) -> Hidden | None:
    fewer = EventFilter(choices)
    count = fewer.events().count() if fewer.is_valid() else 0
    return Hidden(count, list_url(choices)) if count else None


def _has_watched_news(since: date | None, until: date | None) -> bool:
    days = since or date.min, until or date.max
    return Article.objects.watched().filter(published_at__date__range=days).exists()


def _is_watched(valid: EventFilter) -> bool:
    chosen = valid.cleaned_data
    for name, rows, field in (
        ("area", Area.objects.current(), "name"),
        ("keyword_group", KeywordGroup.objects.watched(), "name"),
        ("event_type", KeywordGroup.objects.watched(), "event_type__name"),
    ):
        if chosen[name] and not rows.filter(**{f"{field}__iexact": chosen[name]}).exists():
            return False
    return True
