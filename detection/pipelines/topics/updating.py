"""From stored posts to topics, and from topics to events."""

from dataclasses import asdict
from datetime import date, datetime, timedelta

import polars as pl
from django.db.models import F, Max
from django.utils import timezone

from detection.core.method import Method
from detection.models import AreaSet, Day, Event
from detection.models.day import local_days, span
from detection.models.erasure import first_kept_day
from detection.models.topic import (
    Cluster,
    ClusteredDay,
    ClusteredHour,
    Clustering,
    ClusterPost,
    ClusterRise,
)
from detection.pipelines.db import bulk
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.topics import unread_posts


def detect_topics(method: Method, *, now: datetime) -> None:
    """Cluster the posts that are new, then judge the days that changed. Commits as it goes."""
    if not Day.objects.exists():
        return
    with locked(Lock.TOPICS):
        _adopt(method)
        _drop_purged(first_kept_day())
    # The imports wait until there is work, because SciPy is slow to load.
    for days in unread_posts.changed_days():
        from detection.pipelines.topics.clustering import cluster_hours

        for batches in unread_posts.changed_hours(min(days), max(days)):
            with locked(Lock.TOPICS):
                cluster_hours(batches, method)
        with locked(Lock.TOPICS):
            unread_posts.note_read(days)
    with locked(Lock.TOPICS):
        if ClusteredDay.objects.filter(is_judged=False).exists():
            from detection.pipelines.topics.topic_events import judge_days

            judge_days(now=now)
        Event.objects.topics().filter(is_provisional=True, end__lt=timezone.localdate(now)).update(
            is_provisional=False, revision=F("revision") + 1, updated_at=now
        )


def forget(keys: pl.DataFrame) -> None:
    """Take posts (`created_at`, `post_id`) out of their clusters. Events follow in the next run."""
    with locked(Lock.TOPICS):
        bulk.execute(
            """
            DELETE FROM detection_clusterpost WHERE (created_at, post_id) IN (
                SELECT * FROM unnest(%(times)s::timestamptz[], %(ids)s::bigint[])
            )
            """,
            {"times": keys["created_at"].to_list(), "ids": keys["post_id"].to_list()},
        )
        days = local_days(keys["created_at"]).unique().to_list()
        ClusteredDay.objects.filter(day__in=days).update(post_count=None, is_judged=False)


def correct_post(created_at: datetime, post_id: int) -> None:
    """Have the next run read a post again, as the event filter's verdict on it has changed."""
    with locked(Lock.TOPICS):
        forget(pl.DataFrame({"created_at": [created_at], "post_id": [post_id]}))
        unread_posts.mark_unread(created_at, post_id)


def place_again() -> None:
    """Have the next run measure and place every topic afresh, as its posts may have moved."""
    with locked(Lock.TOPICS):
        ClusteredDay.objects.update(is_judged=False)
        topics = Event.objects.topics().filter(start__gte=first_kept_day())
        topics.alarms().update(post_digest=0)


def _adopt(method: Method) -> None:
    """Undo whatever was done under other settings. Events find their posts again, and last."""
    state = Clustering.load()
    clustered_with = {"method": method.name, "time_zone": timezone.get_default_timezone_name()}
    judged_with = asdict(method) | AreaSet.objects.aggregate(area_set=Max("id"))
    if state.clustered_with != clustered_with:
        for model in (Cluster, ClusterPost, ClusterRise, ClusteredHour, ClusteredDay):
            model.objects.all().delete()
        Clustering.objects.update(state=None, clustered_with=clustered_with)
    if state.judged_with != judged_with:
        ClusteredDay.objects.update(is_judged=False)
        Clustering.objects.update(judged_with=judged_with)


def _drop_purged(first_kept: date) -> None:
    """The term counts of the last purged month stay, as the baseline of the days after it."""
    if first_kept == date.min:
        return
    start, _ = span(first_kept, first_kept)
    if not ClusteredHour.objects.filter(start__lt=unread_posts.hour_of(start)).delete()[0]:
        return
    ClusteredDay.objects.filter(day__lt=first_kept - timedelta(days=31)).delete()
    ClusterRise.objects.filter(day__lt=first_kept).delete()
    ClusterPost.objects.filter(created_at__lt=start).delete()
    bulk.execute(
        """
        DELETE FROM detection_cluster c
        WHERE NOT EXISTS (SELECT FROM detection_clusterpost WHERE cluster = c.id AND cluster > 0)
        """
    )
