"""Why a list of events is empty. "Nothing unusual" is said only when it is known."""

from dataclasses import dataclass
from datetime import date

from django.http import QueryDict

from detection.models import EVERYWHERE, Area, KeywordGroup
from eventsite.dashboard.overview.data_status import DataStatus
from eventsite.events.event_filter import EventFilter
from eventsite.events.thresholds import current_method

# These can hide an event that there is.
_SEARCHES = ("q", "state", "new", "unplaced", "bbox", "min_severity")


@dataclass(frozen=True)
class EmptyState:
    reason: str
    history_days: int
    uncollected_days: int


def explain(valid: EventFilter, query: QueryDict, status: DataStatus) -> EmptyState:
    since, until = valid.cleaned_data["since"], valid.cleaned_data["until"]
    days = [day for day in status.days if (since or date.min) <= day <= (until or date.max)]
    history_days = current_method().history_days
    if not days:
        return EmptyState("not_collected" if status.days else "no_posts", history_days, 0)
    if status.failed:
        reason = "failed"
    elif any(query.get(name) for name in _SEARCHES) or not _is_watched(valid):
        reason = "no_fit"
    elif status.days.index(days[-1]) + 1 < history_days:
        reason = "short_history"
    elif set(days) & set(status.waiting) - {status.today}:
        reason = "waiting"
    else:
        reason = "everywhere" if _rose_everywhere(query) else "quiet"
    asked = (min(until or days[-1], status.today) - (since or days[0])).days + 1
    return EmptyState(reason, history_days, max(asked - len(days), 0))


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


def _rose_everywhere(query: QueryDict) -> bool:
    wider = EventFilter(query.dict() | {"area": EVERYWHERE})
    return wider.is_valid() and wider.events().exists()
