"""Storing spells as events, which keep their ids by the posts that they hold."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import reduce
from operator import or_

import polars as pl
from django.db.models import Q
from django.forms import model_to_dict
from django.utils import timezone

from detection.core.topics import rise
from detection.models import Event, Topic, TopicPost
from detection.models.event import EventQuerySet
from detection.models.topic import Clustering
from detection.pipelines.db import bulk
from detection.pipelines.events.reconcile import lasting_first
from detection.pipelines.review import triage
from detection.pipelines.topics import cluster_rises
from detection.pipelines.topics.cluster_rises import Stretch
from detection.pipelines.topics.topic_findings import Describer, SpellCounts, measured, tallies
from detection.sources.tables.times import INSTANT

_REACH = timedelta(days=rise.MAX_QUIET_DAYS + 1)


def judge_days(*, now: datetime) -> None:
    """Bring the topic events of every changed day up to date. The caller holds `Lock.TOPICS`."""
    changed = _joined([(day - _REACH, day + _REACH) for day in cluster_rises.update_rises()])
    # An event may have broken in two, with one part far from the day that changed.
    stretches = _joined([*changed, *_stored(changed).values_list("start", "end")])
    events = list(_stored(stretches))
    before = {event: _findings(event) for event in events}
    found = tallies(cluster_rises.spells_touching(stretches))
    describer = Describer(Clustering.load().judged_with, timezone.localdate(now))
    apart = [event for event in events if not event.merged_into_id]
    _reconcile(found, events, describer, now)
    triage.hand_on(apart)
    for event in events:
        if event.start >= describer.first_kept_day and _findings(event) != before[event]:
            event.revision += 1
            event.updated_at = now
            event.save()
            event.topic.save()


def _joined(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Join those that overlap. What lies between a late post and today is then left alone."""
    joined: list[Stretch] = []
    for first, last in sorted(stretches):
        if joined and first <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return joined


def _stored(stretches: list[Stretch]) -> EventQuerySet:
    touching = reduce(or_, (Q(end__gte=first, start__lte=last) for first, last in stretches))
    events = Event.objects.topics().filter(touching)
    return lasting_first(events).select_related("topic")


def _findings(event: Event) -> tuple[object, ...]:
    return model_to_dict(event), model_to_dict(event.topic)


def _reconcile(
    found: list[SpellCounts], events: list[Event], describer: Describer, now: datetime
) -> None:
    """Carry each stored event on, merge it into another or withdraw it, and add the new ones."""
    free, changed = {event.topic.id: event for event in events}, []
    as_before = {
        event.post_digest: event
        for event in events
        if event.settings == describer.settings and event.standing != Event.Standing.WITHDRAWN
    }
    for tally in found:
        if event := as_before.get(tally.digest):
            describer.judge(free.pop(event.topic.id), tally.spell)
        else:
            changed.append(tally)
    members = _members(list(free))
    # Where a merger comes apart, the part that was merged away chooses last, and so gets its own.
    merged = {event.post_digest for event in events if event.merged_into_id}
    changed.sort(key=lambda tally: (tally.digest in merged, -tally.spell.voices))
    read = measured(tally.spell for tally in changed)
    for tally, posts in zip(changed, read, strict=True):
        if len(set(posts.voices.text)) < rise.MIN_PEAK_VOICES:
            continue
        sharing = _sharing_posts(posts.originals, members)
        continued = [event for topic, event in free.items() if topic in sharing]
        # What began before the posts were purged is final.
        if any(e.start < describer.first_kept_day for e in continued):
            continue
        event = continued[0] if continued else _new_event(now)
        describer.describe(event, tally, posts)
        _save(event, posts.originals)
        for other in continued:
            del free[other.topic.id]
            if other != event:
                other.standing, other.merged_into = Event.Standing.WITHDRAWN, event
    for event in free.values():
        event.standing = Event.Standing.WITHDRAWN


def _members(topic_ids: list[int]) -> pl.DataFrame:
    return (
        bulk.read(
            """
        SELECT topic_id, created_at, post_id FROM detection_topicpost
        WHERE topic_id = ANY(%(ids)s::bigint[])
        """,
            {"ids": topic_ids},
            {"topic": pl.Int64, "created_at": INSTANT, "id": pl.Int64},
        )
        .with_columns(size=pl.len().over("topic"))
        .sort("created_at")
    )


def _sharing_posts(posts: pl.DataFrame, members: pl.DataFrame) -> set[int]:
    """Return the topics that hold half of these posts, or that have half of theirs among them."""
    times, span = members["created_at"], posts["created_at"].sort()
    members = members[times.search_sorted(span[0], "left") : times.search_sorted(span[-1], "right")]
    shared = members.join(posts, on="id", how="semi").group_by("topic", "size").len()
    smaller = pl.col("size").clip(upper_bound=len(posts))
    return set(shared.filter(2 * pl.col("len") >= smaller)["topic"])


def _new_event(now: datetime) -> Event:
    event = Event(kind=Event.Kind.TOPIC, created_at=now, updated_at=now)
    event.topic = Topic()
    return event


def _save(event: Event, originals: pl.DataFrame) -> None:
    topic = event.topic
    if event.pk is None:
        event.save()
        topic.save()
    stored = _members([topic.id])
    gone = stored.join(originals, on="id", how="anti")["id"].to_list()
    TopicPost.objects.filter(topic=topic, post_id__in=gone).delete()
    new = originals.join(stored, on="id", how="anti")
    bulk.write(TopicPost, new.select("created_at", "author", post_id="id", topic_id=topic.id))
