"""What an alarm's posts show that its daily counts could not."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import NamedTuple

import polars as pl
from django.db.models import Sum
from xxhash import xxh3_128_hexdigest

from detection.core.alarms import subject
from detection.core.aliases import without_language
from detection.core.calibrated.evidence import STRONG
from detection.core.text.remembering import remembering
from detection.core.text.voices import SAMPLE_POSTS, Voices
from detection.models import Area, DailyCount, Event, EventType
from detection.models.score import CheckedAlarm
from detection.pipelines.db.read_ahead import gathered
from detection.pipelines.events.posts import PostSet
from detection.pipelines.filters.shipped_filters import ILLNESS
from detection.pipelines.places import local_holidays

_CONTEXT_DAYS, _CONTEXT_POSTS = 28, 2_000
_RUN_UP = timedelta(days=7)  # A story that began this recently is still a subject.
_SURELY_MANY = 10  # Posts with no author must show that they are not mostly one person's.
_MOST = 0.5
_READ_TOGETHER = 50_000  # Posts.


class _Case(NamedTuple):
    alarm: Event
    sample: PostSet
    posts: pl.DataFrame
    context: pl.DataFrame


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
    cases = map(_case, alarms)
    for some in gathered(cases, lambda case: len(case.posts) + len(case.context), _READ_TOGETHER):
        with remembering():
            frames = (frame for case in some for frame in (case.posts, case.context))
            subject.read_together(pl.concat(frame["text"] for frame in frames))
            reasons = [_reason(*case) for case in some]
        yield from reasons


def _case(alarm: Event) -> _Case:
    sample = PostSet.of_event(alarm).sample(SAMPLE_POSTS, of=alarm.post_count)
    return _Case(alarm, sample, sample.read("created_at", "id", "author", "text"), _context(alarm))


def _reason(alarm: Event, sample: PostSet, posts: pl.DataFrame, context: pl.DataFrame) -> str:
    """Return why the alarm is set aside, if it is."""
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

    in_sample = max(alarm.voice_count or 0, 1) / sample.one_in
    rise = subject.Rise(_excess(alarm), max(in_sample / voices.count, 1))
    others = context.join(posts, on="id", how="anti", maintain_order="left")
    copied, campaigning = subject.echoes(posts, voices.weights, others)
    if copied + campaigning > _MOST * max(rise.excess, _MOST):
        return Event.SetAside.COPIES if copied > campaigning else Event.SetAside.CAMPAIGN

    group = alarm.keyword_group
    is_strong = alarm.severity >= STRONG and fewest.count >= min(voices.count, _SURELY_MANY)
    if is_strong or is_illness(group.event_type):
        return ""
    usual = _with_group(context.filter(pl.col("created_at") < sample.start - _RUN_UP), alarm)
    keywords = [group.name, *map(without_language, group.aliases)]
    words = subject.shared_words(posts["text"], fewest, usual, keywords, rise)
    return "" if words else Event.SetAside.NO_SUBJECT


def is_illness(event_type: EventType) -> bool:
    return event_type.filter_name == ILLNESS or event_type.name == "disease"


def _context(alarm: Event) -> pl.DataFrame:
    """Return a sample of every group's posts, in every area, up to the alarm's last day."""
    every = PostSet.of_all_series(alarm.keyword_group.source, *_context_days(alarm))
    sample = every.sample(_CONTEXT_POSTS, of=_context_size(alarm))
    return sample.read("created_at", "id", "author", "text").unique("id", maintain_order=True)


def _context_days(alarm: Event) -> tuple[date, date]:
    return alarm.start - timedelta(_CONTEXT_DAYS), alarm.end


def _context_size(alarm: Event) -> int:
    counts = DailyCount.objects.filter(
        day__range=_context_days(alarm),
        area=Area.objects.everywhere(),
        group__source=alarm.keyword_group.source,
    )
    return int(counts.aggregate(posts=Sum("post_count", default=0))["posts"])


def _with_group(posts: pl.DataFrame, alarm: Event) -> pl.DataFrame:
    """Add `of_group`, which marks the posts that match the alarm's group."""
    own = PostSet.of_series(
        alarm.keyword_group.id, Area.objects.everywhere(), *_context_days(alarm)
    )
    return posts.with_columns(of_group=own.holds(posts["id"]))
