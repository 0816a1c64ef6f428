"""Passing unread posts through the event filter and the clusterer, and storing the result."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

import numpy as np
import polars as pl

from detection.core import filters
from detection.core.method import Method
from detection.core.text.tokens import tokenise
from detection.core.topics import rise, storage, terms
from detection.core.topics.rise import TermCounts
from detection.core.topics.sparse import Ints
from detection.core.topics.stream import Posts, Step, Stream, final_ids
from detection.core.topics.texts import DAY_SECONDS, prepare
from detection.models.day import local_days
from detection.models.topic import Cluster, ClusteredDay, Clustering, ClusterPost
from detection.pipelines import bulk, classifiers, corrections, unread_posts
from detection.sources.times import INSTANT

# A post that is later than this is clustered beside the clusters of its own time.
LATE_DAYS = 1
_RECALL_DAYS = rise.MAX_QUIET_DAYS + 1


@dataclass
class _Changes:
    """What some steps have decided, to be stored at once."""

    labels: list[pl.DataFrame] = field(default_factory=list)
    merges: dict[int, int] = field(default_factory=dict)
    clusters: dict[int, Cluster] = field(default_factory=dict)

    def add(self, step: Step) -> None:
        self.merges |= step.merges
        seconds, post_ids = step.keys.T
        self.labels.append(
            pl.DataFrame({"second": seconds, "post_id": post_ids, "cluster": step.topics})
        )
        for id_, size, top in zip(step.ids, step.sizes, rise.signatures(step.counts), strict=True):
            if size >= rise.MIN_DAY_VOICES:
                self.clusters[int(id_)] = Cluster(id=id_, size=size, signature=top.to_bytes())


def cluster_hours(hours: Sequence[datetime], method: Method) -> None:
    """The caller holds `Lock.TOPICS`."""
    posts = unread_posts.take(hours)
    if not posts.is_empty():
        scores = classifiers.event_filter(method).score(tokenise(posts["text"]))
        posts = posts.filter(corrections.overrule("event", posts, filters.keeps(scores)))
    if posts.is_empty():
        return
    bags = prepare(posts["text"], is_best=method.is_best)
    changes = _cluster(posts, bags, method)
    wordings = pl.when(~pl.col("is_retweet")).then(pl.Series(terms.wordings(bags.terms)))
    _count_terms(posts, bags)
    _store(changes, posts.select("created_at", post_id="id", wording=wordings))


def _cluster(posts: pl.DataFrame, bags: terms.Bags, method: Method) -> _Changes:
    state = Clustering.load()
    stream = storage.load(state.state) if state.state else Stream(method.is_best)
    keys = posts.select(pl.col("created_at").dt.epoch("s"), "id").to_numpy()
    days, changes = keys[:, 0] / DAY_SECONDS, _Changes()
    is_late = days < stream.day - LATE_DAYS
    if is_late.any():
        past = Stream(method.is_best, vocabulary=deepcopy(stream.vocabulary))
        past.topics.next_id = stream.topics.next_id
        for batch in past.batches(keys, days, bags, np.flatnonzero(is_late)):
            _recall(past, batch, changes.merges)
            changes.add(past.add(batch))
        stream.topics.next_id = past.topics.next_id
        stream.follow(changes.merges)
    for batch in stream.batches(keys, days, bags, np.flatnonzero(~is_late)):
        changes.add(stream.add(batch))
    Clustering.objects.update(state=storage.dump(stream))
    return changes


def _recall(stream: Stream, batch: Posts, merged: Iterable[int]) -> None:
    """Bring back, from their signatures, the clusters that had posts around these."""
    first, last = (
        datetime.fromtimestamp(day * DAY_SECONDS, UTC)
        for day in (batch.days[0] - _RECALL_DAYS, batch.days[-1] + _RECALL_DAYS)
    )
    near = ClusterPost.objects.filter(created_at__range=(first, last)).values("cluster")
    known = [*stream.topics.ids.tolist(), *merged]
    clusters = list(Cluster.objects.filter(id__in=near).exclude(id__in=known).order_by("id"))
    if clusters:
        counts = rise.as_matrix([TermCounts.from_bytes(c.signature) for c in clusters])
        ids, sizes = np.array([(cluster.id, cluster.size) for cluster in clusters]).T
        stream.topics.extend(ids, counts, sizes.astype(float), float(batch.days[-1]))


def _count_terms(posts: pl.DataFrame, bags: terms.Bags) -> None:
    rows = posts.with_row_index("row").with_columns(day=local_days(posts["created_at"]))
    by_day = dict(rows.group_by("day").agg(pl.col("row").filter(~pl.col("is_retweet"))).rows())
    stored = dict(ClusteredDay.objects.filter(day__in=by_day).values_list("day", "terms"))
    counts = {
        day: TermCounts.of(bags.terms[np.array(rows, int)])
        + TermCounts.from_bytes(stored.get(day, b""))
        for day, rows in by_day.items()
    }
    ClusteredDay.objects.bulk_create(
        [ClusteredDay(day=day, terms=total.to_bytes()) for day, total in counts.items()],
        update_conflicts=True,
        unique_fields=["day"],
        update_fields=["terms", "is_judged"],
    )


def _store(changes: _Changes, new: pl.DataFrame) -> None:
    if not changes.labels:
        return
    labels = pl.concat(changes.labels).unique("post_id", keep="last")
    labels = labels.with_columns(cluster=final_ids(labels["cluster"].to_numpy(), changes.merges))
    merged = np.array(list(changes.merges), np.int64)
    days = _merge(merged, final_ids(merged, changes.merges))
    days += _relabel(labels.join(new, on="post_id", how="anti"))
    ClusteredDay.objects.filter(day__in=days).update(is_judged=False)
    bulk.write(ClusterPost, new.join(labels.drop("second"), on="post_id", maintain_order="left"))
    Cluster.objects.filter(id__in=[*changes.clusters, *changes.merges]).delete()
    Cluster.objects.bulk_create(
        c for id_, c in changes.clusters.items() if id_ not in changes.merges
    )
    if len(new) >= max(bulk.MANY_ROWS, _rows_when_analysed() / 4):
        bulk.execute("ANALYZE detection_clusterpost (created_at, cluster)")


def _rows_when_analysed() -> float:
    query = "SELECT reltuples FROM pg_class WHERE oid = 'detection_clusterpost'::regclass"
    return float(bulk.read(query, {}, {"rows": pl.Float64}).item())


def _merge(old: Ints, new: Ints) -> list[date]:
    return _changed_days(
        """
        UPDATE detection_clusterpost SET cluster = new
        FROM unnest(%(old)s::bigint[], %(new)s::bigint[]) AS merges (old, new)
        WHERE cluster = old AND cluster = ANY(%(old)s::bigint[]) AND cluster > 0
        """,
        pl.DataFrame({"old": old, "new": new}),
    )


def _relabel(labels: pl.DataFrame) -> list[date]:
    """Only rows that are there change, so a post that was erased meanwhile does not come back."""
    return _changed_days(
        """
        UPDATE detection_clusterpost SET cluster = new
        FROM unnest(%(second)s::bigint[], %(post_id)s::bigint[], %(cluster)s::bigint[])
            AS labels (second, id, new)
        WHERE (created_at, post_id) = (to_timestamp(second), id) AND cluster <> new
        """,
        labels,
    )


def _changed_days(update: str, arrays: pl.DataFrame) -> list[date]:
    times = bulk.read(
        f"""
        WITH changed AS ({update} RETURNING created_at)
        SELECT DISTINCT date_trunc('minute', created_at) FROM changed
        """,
        {column.name: bulk.array(column) for column in arrays},
        {"time": INSTANT},
    )
    return local_days(times["time"]).unique().to_list()
