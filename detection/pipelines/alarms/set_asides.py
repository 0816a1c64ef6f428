"""Which of the calibrated detector's alarms are events, and why a strong one is not."""

from collections import defaultdict
from datetime import date, timedelta

import polars as pl
from django.db.models import Sum

from detection.core.alarms import subject, succession
from detection.core.aliases import without_language
from detection.core.calibrated.evidence import STRONG
from detection.core.text.voices import SAMPLE_POSTS, Voices
from detection.models import Area, DailyCount, Event, EventType
from detection.pipelines.events.posts import PostSet
from detection.pipelines.filters.shipped_filters import ILLNESS
from detection.pipelines.places import local_holidays

_CONTEXT_DAYS, _CONTEXT_POSTS = 28, 2_000
_RUN_UP = timedelta(days=7)  # A story that began this recently is still a subject.
_SURELY_MANY = 10  # Posts with no author must show that they are not mostly one person's.
_MOST = 0.5


def decide(alarms: list[Event], workload: float, ending_from: date) -> None:
    """Give these unsaved alarms, which are all that end from that day on, their standing.

    One that the detector set aside for repeating another stays so only if that other is an event.
    """
    repeats = [alarm for alarm in alarms if alarm.set_aside]
    for alarm in alarms:
        if not alarm.set_aside:
            _judge(alarm, workload)
    first = min((alarm.start for alarm in repeats), default=ending_from)
    earlier = Event.objects.events().of_keywords().filter(end__gte=first, end__lt=ending_from)
    by_group = defaultdict(list)
    for alarm in [*alarms, *earlier]:
        by_group[alarm.group_id].append(alarm)
    for alarm in sorted(repeats, key=lambda alarm: alarm.scope != Event.Scope.NATIONWIDE):
        if not any(_stands_for(other, alarm) for other in by_group[alarm.group_id]):
            _judge(alarm, workload)


def _stands_for(other: Event, alarm: Event) -> bool:
    return (
        other.standing == Event.Standing.EVENT
        and succession.overlap(other, alarm)
        and (other.scope == Event.Scope.NATIONWIDE) != (alarm.scope == Event.Scope.NATIONWIDE)
    )


def _judge(alarm: Event, workload: float) -> None:
    is_rare = (alarm.false_events_per_month or 0) <= workload
    alarm.set_aside = _reason(alarm) if is_rare else ""
    if is_rare and not alarm.set_aside:
        alarm.standing = Event.Standing.EVENT


def _reason(alarm: Event) -> str:
    """Return what the alarm's posts show that its daily counts could not, if anything."""
    sample = PostSet.of_event(alarm).sample(SAMPLE_POSTS, of=alarm.post_count)
    posts = sample.read("created_at", "id", "author", "text")
    voices = Voices.of(posts)
    fewest = voices.at_fewest(posts)
    if fewest.count < subject.MIN_PEOPLE:
        if voices.count >= subject.MIN_PEOPLE:
            return Event.SetAside.UNSIGNED
        cause = voices.main_cause
        is_unsigned = cause == Event.SetAside.FEW_PEOPLE and not alarm.author_count
        return Event.SetAside.UNSIGNED if is_unsigned else cause

    if local_holidays.is_only_marked(posts["text"], alarm.start, alarm.end):
        return Event.SetAside.HOLIDAY

    counted = max(alarm.voice_count or 0, 1)
    in_sample = counted / sample.one_in
    rise = subject.Rise(1 - alarm.expected_count / counted, max(in_sample / voices.count, 1))
    context = _context(alarm)
    others = context.join(posts, on="id", how="anti", maintain_order="left")
    copied, campaigning = subject.echoes(posts, voices.weights, others)
    if copied + campaigning > _MOST * max(rise.excess, _MOST):
        return Event.SetAside.COPIES if copied > campaigning else Event.SetAside.CAMPAIGN

    group = alarm.keyword_group
    is_strong = alarm.severity >= STRONG and fewest.count >= min(voices.count, _SURELY_MANY)
    if is_strong or is_illness(group.event_type):
        return ""
    usual = context.filter(pl.col("created_at") < sample.start - _RUN_UP)
    keywords = [group.name, *map(without_language, group.aliases)]
    words = subject.shared_words(posts["text"], fewest, usual, keywords, rise)
    return "" if words else Event.SetAside.NO_SUBJECT


def is_illness(event_type: EventType) -> bool:
    return event_type.filter_name == ILLNESS or event_type.name == "disease"


def _context(alarm: Event) -> pl.DataFrame:
    """Return a sample of every group's posts, in every area, up to the alarm's last day.

    `of_group` marks those of the alarm's group.
    """
    days = alarm.start - timedelta(_CONTEXT_DAYS), alarm.end
    everywhere = Area.objects.everywhere()
    source = alarm.keyword_group.source
    counts = DailyCount.objects.filter(day__range=days, area=everywhere, group__source=source)
    size = counts.aggregate(posts=Sum("post_count", default=0))["posts"]
    sample = PostSet.of_all_series(source, *days).sample(_CONTEXT_POSTS, of=size)
    own = PostSet.of_series(alarm.keyword_group.id, everywhere, *days)
    posts = sample.read("created_at", "id", "author", "text").unique("id", maintain_order=True)
    ids = own.keys().filter(post_id__in=posts["id"].to_list()).values_list("post_id", flat=True)
    return posts.with_columns(of_group=pl.col("id").is_in(list(ids)))
