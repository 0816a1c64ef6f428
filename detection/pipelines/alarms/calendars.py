"""The days that each source collected."""

from collections import defaultdict
from datetime import date

from django.db.models import Sum

from detection.core.alarms.series import Calendar
from detection.core.alarms.trickles import trickles
from detection.models import Area, DailyCount, Day, KeywordGroup
from detection.models.keyword_group import MAIN_SOURCE


def load_calendars() -> tuple[dict[str, Calendar], set[date]]:
    """Return each source's calendar, the main one's first, and the main one's trickles.

    A day with nothing but retweets, or only a trickle, is missing.
    """
    posts: dict[str, dict[date, int]] = defaultdict(dict)
    counted = Day.objects.filter(post_count__gt=0).values_list("day", "post_count", "posts_apart")
    for day, total, apart in counted:
        for source, count in {MAIN_SOURCE: (total or 0) - sum(apart.values()), **apart}.items():
            if count:
                posts[source][day] = count
    missing = {source: trickles(days, _matches(source)) for source, days in posts.items()}
    calendars = {
        source: Calendar.of({day: n for day, n in days.items() if day not in missing[source]})
        for source, days in sorted(posts.items())
    }
    return calendars, missing.get(MAIN_SOURCE, set())


def whole_days() -> set[date]:
    """Return the days whose posts were collected from beginning to end."""
    whole = Day.objects.filter(post_count__gt=0, coverage=Day.Coverage.COLLECTED)
    return set(whole.values_list("day", flat=True))


def _matches(source: str) -> dict[date, int]:
    groups = KeywordGroup.with_copies.watched().filter(source=source).values_list("id", flat=True)
    counts = DailyCount.objects.filter(group__in=list(groups), area=Area.objects.everywhere())
    return dict(counts.values_list("day").annotate(Sum("post_count")))
