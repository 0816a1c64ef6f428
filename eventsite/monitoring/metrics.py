"""Prometheus metrics. Most are read from the database, so they cover every worker."""

from collections.abc import Iterator, Mapping
from datetime import datetime

import polars as pl
from django.db.models import Count, Sum
from django.utils import timezone
from prometheus_client import REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from detection.models import Day, Event, Stage
from detection.models.source import Source
from detection.pipelines.db import bulk
from eventsite.models import Notice
from eventsite.monitoring import problems


def exposition() -> bytes:
    stored = CollectorRegistry()
    stored.register(_Stored())
    return generate_latest(stored) + generate_latest(REGISTRY)


class _Stored(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = timezone.now()
        yield _gauge(
            "troubles",
            "What needs an admin, such as a stalled stage, a silent source or a failing feed.",
            len(problems.current(now)),
        )
        yield from _stages()
        yield from _sources(now)
        yield from _data()
        notices = {
            "waiting": Notice.objects.waiting().filter(failures=0).count(),
            "retrying": Notice.objects.waiting().exclude(failures=0).count(),
            "abandoned": Notice.objects.abandoned().count(),
        }
        yield _gauges("unsent_notices", "Notices that have not been sent.", "state", notices)


def _stages() -> Iterator[GaugeMetricFamily]:
    stages = list(Stage.objects.all())
    succeeded = {stage.name: _seconds(stage.succeeded_at) for stage in stages}
    yield _gauges("stage_success_timestamp_seconds", "Its last good run.", "stage", succeeded)
    failing = {stage.name: bool(stage.error) for stage in stages}
    yield _gauges("stage_failing", "1 if its last run failed.", "stage", failing)


def _sources(now: datetime) -> Iterator[GaugeMetricFamily]:
    sources = list(Source.objects.enabled().annotate(posts=Sum("days__stored", default=0)))
    heard = {source.name: _seconds(source.heard_at) for source in sources}
    yield _gauges("source_heard_timestamp_seconds", "When it was last heard.", "source", heard)
    failing = {source.name: source.state(now) in Source.FAILING for source in sources}
    yield _gauges("source_silent", "1 if it should be collecting and is not.", "source", failing)
    posts = {source.name: source.posts for source in sources}
    yield _gauges("source_posts", "Posts stored from it.", "source", posts)


def _data() -> Iterator[GaugeMetricFamily]:
    days = Day.objects.coverage()
    yield _gauge("posts", "Posts counted, without retweets.", days["posts"])
    yield _gauge("days_waiting", "Days with posts that detection has yet to see.", days["waiting"])
    standings = dict(Event.objects.values_list("standing").annotate(Count("id")).order_by())
    counts = dict.fromkeys(Event.Standing.values, 0) | standings
    yield _gauges("events", "Events, lesser alarms and withdrawn ones.", "standing", counts)
    size = bulk.read("SELECT pg_database_size(current_database())", {}, {"bytes": pl.Int64})
    yield _gauge("database_bytes", "The database's size on disk.", size.item())


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"eventsite_{name}", meaning, value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"eventsite_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _seconds(instant: datetime | None) -> float:
    return instant.timestamp() if instant else 0
