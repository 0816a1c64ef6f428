"""Passing unread posts through the event filter and the clusterer.

A thread or a worker filters later batches, and finds their terms, while one is clustered.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cached_property

import numpy as np
import polars as pl

from detection.core.filters import linear
from detection.core.method import Method
from detection.core.text import copies
from detection.core.text.tokens import tokenise
from detection.core.topics import rise, storage, terms
from detection.core.topics.rise import TermCounts
from detection.core.topics.stream import Posts, Stream
from detection.core.topics.texts import DAY_SECONDS, distinct_texts, prepare
from detection.models.day import local_days
from detection.models.topic import Cluster, Clustering
from detection.pipelines.db import bulk
from detection.pipelines.db.pieces import Work, shared_out
from detection.pipelines.filters import classifiers, corrections
from detection.pipelines.topics import cluster_store, unread_posts
from detection.pipelines.topics.cluster_store import Changes
from detection.sources.gazetteer import world

# A post that is later than this is clustered beside the clusters of its own time.
LATE_DAYS = 1
_RECALL_DAYS = rise.MAX_QUIET_DAYS + 1


@dataclass(frozen=True)
class _Batch:
    """Posts that have passed the filter."""

    posts: pl.DataFrame  # `created_at`, `post_id` and `wording`.
    bags: terms.Bags
    terms_by_day: dict[date, TermCounts]


def cluster_hours(batches: Sequence[Sequence[datetime]], method: Method) -> None:
    """Cluster the unread posts of these hours, which are in order. Hold `Lock.TOPICS` for this."""
    state = Clustering.load().state
    stream = storage.load(state) if state else Stream(method.is_best)
    clusterer = _Clusterer(stream, batches[0][0], batches[-1][-1] + timedelta(hours=1))
    sift = _Sifting(classifiers.event_filter(method), method)
    for batch in filter(None, shared_out(sift, _unread(batches))):
        cluster_store.add_terms(batch.terms_by_day)
        cluster_store.save(clusterer.add(batch), batch.posts)
    Clustering.objects.update(state=storage.dump(stream))


def _unread(batches: Iterable[Sequence[datetime]]) -> Iterator[pl.DataFrame]:
    for hours in batches:
        for posts in unread_posts.take(hours):
            yield posts.with_columns(keep=corrections.said("event", posts))


@dataclass(frozen=True)
class _Sifting(Work[pl.DataFrame, _Batch | None]):
    event_filter: linear.Filter
    method: Method

    def __call__(self, item: pl.DataFrame) -> _Batch | None:
        return _sift(self.event_filter, self.method, item)


def _sift(event_filter: linear.Filter, method: Method, posts: pl.DataFrame) -> _Batch | None:
    texts, copy_of = distinct_texts(posts["text"])
    tokens = tokenise(texts)
    tags = posts["lang"].filter(pl.Series(copy_of).is_first_distinct())
    verdicts = pl.Series(linear.keeps(event_filter.score(tokens, tags))[copy_of])
    posts = posts.with_columns(wording=copies.wordings(tokens).gather(copy_of))
    posts = posts.filter(posts["keep"].fill_null(verdicts))
    if posts.is_empty():
        return None
    bags = prepare(posts["text"], world(), is_best=method.is_best)
    is_original = ~pl.col("is_retweet")
    wordings = pl.when(is_original).then(pl.coalesce("wording", "id"))
    rows = posts.with_row_index("row").with_columns(day=local_days(posts["created_at"]))
    by_day = rows.group_by("day").agg(pl.col("row").filter(is_original)).sort("day")
    return _Batch(
        posts.select("created_at", post_id="id", wording=wordings),
        bags,
        {
            day: TermCounts.of(bags.terms[of_day.to_numpy()])
            for day, of_day in zip(by_day["day"], by_day["row"], strict=True)
        },
    )


@dataclass
class _Clusterer:
    """Takes the posts from `start` to `stop` in order. Late ones have a stream of their own."""

    stream: Stream
    start: datetime
    stop: datetime

    def add(self, batch: _Batch) -> Changes:
        keys = batch.posts.select(pl.col("created_at").dt.epoch("s"), "post_id").to_numpy()
        stream, days, changes = self.stream, keys[:, 0] / DAY_SECONDS, Changes()
        is_late = days < stream.day - LATE_DAYS
        if is_late.any():
            for posts in self._past.batches(keys, days, batch.bags, np.flatnonzero(is_late)):
                self._recall(posts, changes.merges)
                changes.add(self._past.add(posts))
            stream.topics.next_id = self._past.topics.next_id
            stream.follow(changes.merges)
        for posts in stream.batches(keys, days, batch.bags, np.flatnonzero(~is_late)):
            changes.add(stream.add(posts))
        return changes

    @cached_property
    def _past(self) -> Stream:
        past = Stream(self.stream.is_best, vocabulary=deepcopy(self.stream.vocabulary))
        past.topics.next_id = self.stream.topics.next_id
        return past

    @cached_property
    def _stored_hours(self) -> pl.DataFrame:
        """Each `cluster` with posts around the late ones, and as `day` each hour that has some."""
        reach = timedelta(_RECALL_DAYS)
        last_late = datetime.fromtimestamp((self.stream.day - LATE_DAYS) * DAY_SECONDS, UTC)
        return bulk.read(
            """
            SELECT DISTINCT cluster, floor(date_part('epoch', created_at) / 3600) / 24
            FROM detection_clusterpost
            WHERE created_at BETWEEN %(start)s AND %(stop)s AND cluster <> 0
            """,
            {"start": self.start - reach, "stop": min(self.stop, last_late) + reach},
            {"cluster": pl.Int64, "day": pl.Float64},
        )

    def _recall(self, posts: Posts, merged: Iterable[int]) -> None:
        """Bring back, from their signatures, the clusters that had posts around these."""
        topics, first, last = self._past.topics, posts.days[0], posts.days[-1]
        is_near = pl.col("day").is_between(first - _RECALL_DAYS, last + _RECALL_DAYS)
        wanted = set(self._stored_hours.filter(is_near)["cluster"].unique())
        wanted -= {*topics.ids.tolist(), *merged}
        if clusters := list(Cluster.objects.filter(id__in=wanted).order_by("id")):
            counts = rise.as_matrix([TermCounts.from_bytes(c.signature) for c in clusters])
            ids, sizes = np.array([(cluster.id, cluster.size) for cluster in clusters]).T
            topics.extend(ids, counts, sizes.astype(float), float(last))
