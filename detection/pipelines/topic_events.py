"""Storing spells as events, which keep their ids by the posts that they hold."""

from datetime import date, datetime, timedelta

import polars as pl
from django.forms import model_to_dict
from django.utils import timezone

from detection.core.topics import rise
from detection.core.topics.features import features
from detection.models import Event, Topic, TopicPost
from detection.models.event import EventQuerySet
from detection.models.topic import Clustering
from detection.pipelines import bulk, cluster_rises
from detection.pipelines.reconcile import lasting_first
from detection.pipelines.topic_findings import Describer, Tally, posts_of, tallies

_REACH = timedelta(days=rise.MAX_QUIET_DAYS + 1)


def judge_days(*, now: datetime) -> None:
    """Bring the topic events of every changed day up to date. The caller holds `Lock.TOPICS`."""
    days = cluster_rises.update_rises()
    first, last = days[0] - _REACH, days[-1] + _REACH
    # An event may have broken in two, with one part far from the day that changed.
    for start, end in _stored(first, last).values_list("start", "end"):
        first, last = min(first, start), max(last, end)
    events = list(_stored(first, last))
    before = {event: _findings(event) for event in events}
    found = tallies(cluster_rises.spells_touching(first, last))
    describer = Describer(Clustering.load().judged_with, timezone.localdate(now))
    _reconcile(found, events, describer, now)
    for event in events:
        if event.start >= describer.first_kept_day and _findings(event) != before[event]:
            event.revision += 1
            event.updated_at = now
            event.save()
            event.topic.save()


def _stored(first: date, last: date) -> EventQuerySet:
    events = Event.objects.filter(topic__isnull=False, end__gte=first, start__lte=last)
    return lasting_first(events).select_related("topic")


def _findings(event: Event) -> tuple[object, ...]:
    return model_to_dict(event), model_to_dict(event.topic)


def _reconcile(
    found: list[Tally], events: list[Event], describer: Describer, now: datetime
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
    for tally in sorted(changed, key=lambda tally: -tally.spell.voices):
        posts = posts_of(tally.spell)
        measured = features(posts)
        if measured.distinct(int((~posts["is_retweet"]).sum())) < rise.MIN_PEAK_VOICES:
            continue
        sharing = _sharing_posts(posts, members)
        continued = [event for topic, event in free.items() if topic in sharing]
        # What began before the posts were purged is final.
        if any(e.start < describer.first_kept_day for e in continued):
            continue
        event = continued[0] if continued else _new_event(now)
        describer.describe(event, tally, posts, measured)
        _save(event, posts)
        for other in continued:
            del free[other.topic.id]
            if other != event:
                other.standing, other.merged_into = Event.Standing.WITHDRAWN, event
    for event in free.values():
        event.standing = Event.Standing.WITHDRAWN


def _members(topic_ids: list[int]) -> pl.DataFrame:
    return bulk.read(
        "SELECT topic_id, post_id FROM detection_topicpost WHERE topic_id = ANY(%(ids)s::bigint[])",
        {"ids": topic_ids},
        {"topic": pl.Int64, "id": pl.Int64},
    ).with_columns(size=pl.len().over("topic"))


def _sharing_posts(posts: pl.DataFrame, members: pl.DataFrame) -> set[int]:
    """Return the topics that hold half of these posts, or that have half of theirs among them."""
    shared = members.join(posts, on="id", how="semi").group_by("topic", "size").len()
    smaller = pl.col("size").clip(upper_bound=int((~posts["is_retweet"]).sum()))
    return set(shared.filter(2 * pl.col("len") >= smaller)["topic"])


def _new_event(now: datetime) -> Event:
    event = Event(kind=Event.Kind.TOPIC, created_at=now, updated_at=now)
    event.topic = Topic()
    return event


def _save(event: Event, posts: pl.DataFrame) -> None:
    topic = event.topic
    if event.pk is None:
        event.save()
        topic.save()
    originals = posts.filter(~pl.col("is_retweet"))
    stored = _members([topic.id])
    gone = stored.join(originals, on="id", how="anti")["id"].to_list()
    TopicPost.objects.filter(topic=topic, post_id__in=gone).delete()
    new = originals.join(stored, on="id", how="anti")
    bulk.write(TopicPost, new.select("created_at", "author", post_id="id", topic_id=topic.id))
