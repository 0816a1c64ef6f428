"""Taking an import's posts out again. Callers hold `Lock.TOPICS` and `Lock.POSTS`."""

from collections.abc import Iterator
from datetime import date, datetime

import polars as pl
from django.db.models import Exists, OuterRef

from detection.core.sameness import REACH
from detection.models import (
    Area,
    AreaSet,
    ClusteredDay,
    Clustering,
    DailyCount,
    Day,
    Event,
    Import,
    Installation,
    Overrule,
    Post,
)
from detection.models.day import local_day
from detection.models.erasure import first_kept_day
from detection.pipelines.db import bulk
from detection.pipelines.imports import records
from detection.pipelines.keywords import group_copies, keyword_groups
from detection.pipelines.posts import ingest, post_store, removal


def count_posts(record: Import) -> tuple[int, int]:
    """Return how many of its posts would go, and how many would stay as others hold them too."""
    posts = staying = 0
    for own in _own_posts(record):
        held = [records.heirs(record, own)["id"], records.variants_of(own["id"])["stored_id"]]
        posts, staying = posts + len(own), staying + pl.concat(held).n_unique()
    return posts - staying, staying


def remove_posts(record: Import, now: datetime) -> None:
    """Remove, without barring them, the posts that nobody else delivered. Detection must follow."""
    has_changed, has_sources = False, Import.objects.apart().exists()
    for own in _own_posts(record):
        heirs = records.heirs(record, own)
        _hand_over(own.join(heirs, on="id"))
        gone = own.join(heirs, on="id", how="anti")
        variants = records.variants_of(gone["id"])
        removal.remove(gone)
        ingest.restore(variants)
        has_changed |= len(gone) > 0 or has_sources
    if has_changed and record.first_at and record.last_at:
        # A post that stays may now be another source's.
        group_copies.sort_matches(record.first_at - REACH, record.last_at + REACH)
        _judge_afresh(record, local_day(record.first_at), local_day(record.last_at))
    if not Day.objects.exists():
        _start_over(now)


def _own_posts(record: Import) -> Iterator[pl.DataFrame]:
    if not (record.first_at and record.last_at):
        return
    for first, last in post_store.spans(record.first_at, record.last_at):
        posts = bulk.read(
            """
            SELECT created_at, id, external_id FROM detection_post
            WHERE created_at BETWEEN %(first)s AND %(last)s AND import_id = %(import)s
            """,
            {"first": first, "last": last, "import": record.id},
            post_store.schema_of("created_at", "id", "external_id"),
        )
        if len(posts):
            yield posts


def _hand_over(posts: pl.DataFrame) -> None:
    for (heir,), own in posts.group_by("heir"):
        bulk.execute(
            """
            UPDATE detection_post SET import_id = %(heir)s
            WHERE created_at BETWEEN %(first)s AND %(last)s AND id = ANY(%(ids)s::bigint[])
            """,
            {
                "heir": heir,
                "first": own["created_at"].min(),
                "last": own["created_at"].max(),
                "ids": bulk.array(own["id"]),
            },
        )


def _judge_afresh(record: Import, first: date, last: date) -> None:
    """Leave no trace of the posts in days, baselines or clusters."""
    days = Day.objects.filter(day__range=(max(first, first_kept_day()), last))
    days.update(is_stale=True)
    dates = days.values_list("day", flat=True)
    empty = [day for day in dates if not Post.objects.on_days(day, day).exists()]
    # Clusters remember the posts that shaped them. Those of purged days cannot be made again.
    if first_kept_day() == date.min and ClusteredDay.objects.filter(day__range=(first, last)):
        Clustering.objects.update(clustered_with={})
    for model in (Day, DailyCount, ClusteredDay):
        model.objects.filter(day__in=empty).delete()
    Installation.objects.update(method={})
    # Detection brings back those that still hold, but gives an earlier event first claim.
    later = Event.objects.of_keywords().filter(id__gt=record.last_event_id, group__isnull=False)
    later = later.exclude(id__in=Overrule.objects.values("event"))
    has_days = Exists(Day.objects.filter(day__range=(OuterRef("start"), OuterRef("end"))))
    for events in (later, Event.objects.topics().filter(~has_days)):
        events.alarms().filter(start__gte=first_kept_day()).update(
            standing=Event.Standing.WITHDRAWN, is_provisional=False
        )


def _start_over(now: datetime) -> None:
    """With no post left, drop the areas that were built from posts and the groups they brought."""
    newest = AreaSet.in_use()
    if newest and "digest" not in newest.settings and Area.objects.on_map().exists():
        AreaSet.objects.create(created_at=now, settings=newest.settings)
    keyword_groups.unload_shipped()
