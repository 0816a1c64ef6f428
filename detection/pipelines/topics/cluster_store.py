"""Storing what clustering has decided. The caller holds `Lock.TOPICS`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import polars as pl

from detection.core.topics import rise
from detection.core.topics.rise import TermCounts
from detection.core.topics.sparse import Ints
from detection.core.topics.stream import Step, final_ids
from detection.models.day import local_days
from detection.models.topic import Cluster, ClusteredDay, ClusterPost
from detection.pipelines.db import bulk
from detection.sources.tables.times import INSTANT


@dataclass
class Changes:
    """What some steps have decided, to be stored at once."""

    labels: list[Ints] = field(default_factory=list)
    merges: dict[int, int] = field(default_factory=dict)
    latest: dict[int, tuple[Step, int]] = field(default_factory=dict)  # Each cluster's row.

    def add(self, step: Step) -> None:
        self.merges |= step.merges
        self.labels.append(np.column_stack([step.keys, step.topics]))
        for row in np.flatnonzero(step.sizes >= rise.MIN_DAY_VOICES).tolist():
            self.latest[int(step.ids[row])] = step, row


def add_terms(by_day: Mapping[date, TermCounts]) -> None:
    stored = dict(ClusteredDay.objects.filter(day__in=by_day).values_list("day", "terms"))
    totals = {day: new + TermCounts.from_bytes(stored.get(day, b"")) for day, new in by_day.items()}
    ClusteredDay.objects.bulk_create(
        [ClusteredDay(day=day, terms=total.to_bytes()) for day, total in totals.items()],
        update_conflicts=True,
        unique_fields=["day"],
        update_fields=["terms", "is_judged"],
    )


def save(changes: Changes, new: pl.DataFrame) -> None:
    """`new` has `created_at`, `post_id` and `wording` of the posts that have no row yet."""
    if not changes.labels:
        return
    labels = pl.DataFrame(np.vstack(changes.labels), ["second", "post_id", "cluster"], orient="row")
    labels = labels.unique("post_id", keep="last")
    labels = labels.with_columns(cluster=final_ids(labels["cluster"].to_numpy(), changes.merges))
    merged = np.array(list(changes.merges), np.int64)
    days = _merge(merged, final_ids(merged, changes.merges))
    days += _relabel(labels.join(new, on="post_id", how="anti"))
    ClusteredDay.objects.filter(day__in=days).update(is_judged=False)
    bulk.write(ClusterPost, new.join(labels.drop("second"), on="post_id", maintain_order="left"))
    Cluster.objects.filter(id__in=[*changes.latest, *changes.merges]).delete()
    Cluster.objects.bulk_create(
        Cluster(id=id_, size=step.sizes[row], signature=rise.signature(step.counts, row).to_bytes())
        for id_, (step, row) in changes.latest.items()
        if id_ not in changes.merges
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
