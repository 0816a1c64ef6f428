"""Reading alarms' posts, and those around them, for a reason to set them aside."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, timedelta
from functools import lru_cache
from itertools import chain

import polars as pl
from django.db.models import Sum
from xxhash import xxh3_128_hexdigest

from detection.core.alarms.suspicion import Case, reasons_to_set_aside
from detection.core.aliases import without_language
from detection.core.calibrated.evidence import STRONG
from detection.core.text.voices import SAMPLE_POSTS
from detection.models import Area, DailyCount, Event, EventType
from detection.models.score import CheckedAlarm
from detection.pipelines.db.pieces import Work, shared_out
from detection.pipelines.db.read_ahead import gathered
from detection.pipelines.events.posts import PostSet
from detection.pipelines.filters.shipped_filters import ILLNESS
from detection.pipelines.places import local_holidays
from detection.pipelines.posts.post_store import sampling

_CONTEXT_DAYS, _CONTEXT_POSTS = 28, 2_000
_RUN_UP = timedelta(days=7)  # A story that began this recently is still a subject.
_READ_TOGETHER = 20_000  # Posts.
_THIN_SAMPLE = 32  # Drawing a sample takes a look at every post, however few are taken.

_Sampler = Callable[[str, date, date, int], pl.DataFrame]


class PostChecks:
    """For one source's alarms that end from a day on. A late change has all later days scored
    again, but only the alarms that it touches have their posts read again.
    """

    def __init__(self, source: str, ending_from: date) -> None:
        self._source, self._made = source, dict[str, CheckedAlarm]()
        self._stored = CheckedAlarm.objects.filter(source=source, end__gte=ending_from)
        # All history is judged when a setting has changed, and then nothing earlier holds.
        self._known = {} if ending_from == date.min else self._stored.in_bulk()

    def reasons(self, alarms: list[Event]) -> list[tuple[Event, str]]:
        """Return each alarm with why it is set aside, which may be nothing."""
        digests = [(alarm, _digest(alarm)) for alarm in sorted(alarms, key=lambda a: a.start)]
        new = {digest: alarm for alarm, digest in digests if digest not in self._known}
        for (digest, alarm), reason in zip(new.items(), _reasons(new.values()), strict=True):
            self._known[digest] = CheckedAlarm(digest, self._source, alarm.end, reason)
        self._made |= {digest: self._known[digest] for _, digest in digests}
        return [(alarm, self._made[digest].set_aside) for alarm, digest in digests]

    def save(self) -> None:
        self._stored.delete()
        CheckedAlarm.objects.bulk_create(self._made.values())


def _digest(alarm: Event) -> str:
    group = alarm.keyword_group
    own = alarm.start, alarm.end, alarm.post_digest, alarm.voice_count, alarm.author_count
    words = group.id, group.name, group.aliases, is_illness(group.event_type)
    rise = _excess(alarm), alarm.severity >= STRONG
    return xxh3_128_hexdigest(repr((own, words, rise, _context_size(alarm))).encode())


def _excess(alarm: Event) -> float:
    return round(1 - alarm.expected_count / max(alarm.voice_count or 0, 1), 2)


def _reasons(alarms: Iterable[Event]) -> Iterator[str]:
    """Alarms of about the same days have much of their context in common."""
    sampler = lru_cache(4 * _CONTEXT_DAYS)(_sample_of_all)
    cases = (_case(alarm, _context(alarm, sampler)) for alarm in alarms)
    pieces = gathered(cases, lambda case: len(case.posts) + len(case.context), _READ_TOGETHER)
    return chain.from_iterable(shared_out(_Checking(), pieces))


def _case(alarm: Event, context: pl.DataFrame) -> Case:
    group = alarm.keyword_group
    sample = PostSet.of_event(alarm).sample(SAMPLE_POSTS, of=alarm.post_count)
    own = PostSet.of_series(group.id, Area.objects.everywhere(), *_context_days(alarm))
    is_usual = pl.col("created_at") < (sample.start - _RUN_UP).astimezone(UTC)
    return Case(
        posts=sample.read("created_at", "id", "author", "text"),
        context=context.with_columns(of_group=own.holds(context["id"]), is_usual=is_usual),
        counted_voices=max(alarm.voice_count or 0, 1) / sample.one_in,
        excess=_excess(alarm),
        is_strong=alarm.severity >= STRONG,
        is_illness=is_illness(group.event_type),
        has_authors=bool(alarm.author_count),
        keywords=[group.name, *map(without_language, group.aliases)],
        holidays=local_holidays.names_near(alarm.start, alarm.end),
    )


@dataclass(frozen=True)
class _Checking(Work[list[Case], list[str]]):
    def __call__(self, item: list[Case]) -> list[str]:
        return reasons_to_set_aside(item)


def is_illness(event_type: EventType) -> bool:
    return event_type.filter_name == ILLNESS or event_type.name == "disease"


def _context(alarm: Event, sampler: _Sampler) -> pl.DataFrame:
    """Return a sample of every group's posts, in every area, up to the alarm's last day.

    A thin one is drawn a day at a time, and at a round rate, so that other alarms can use it.
    """
    first, last = _context_days(alarm)
    stretches, one_in = [(first, last)], sampling(_context_size(alarm), _CONTEXT_POSTS)
    if one_in >= _THIN_SAMPLE:
        stretches = [(day, day) for day in pl.date_range(first, last, eager=True)]
        one_in = 2 ** round(math.log2(one_in))
    parts = (sampler(alarm.keyword_group.source, *days, one_in) for days in stretches)
    return pl.concat(parts).unique("id", maintain_order=True)


def _sample_of_all(source: str, first: date, last: date, one_in: int) -> pl.DataFrame:
    every = replace(PostSet.of_all_series(source, first, last), one_in=one_in)
    return every.read("created_at", "id", "author", "text")


def _context_days(alarm: Event) -> tuple[date, date]:
    return alarm.start - timedelta(_CONTEXT_DAYS), alarm.end


def _context_size(alarm: Event) -> int:
    counts = DailyCount.objects.filter(
        day__range=_context_days(alarm),
        area=Area.objects.everywhere(),
        group__source=alarm.keyword_group.source,
    )
    return int(counts.aggregate(posts=Sum("post_count", default=0))["posts"])
