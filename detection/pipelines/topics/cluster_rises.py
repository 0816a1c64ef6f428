"""The days on which each cluster rose, and the spells that they make."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from itertools import groupby

import numpy as np
import polars as pl
from django.utils import timezone

from detection.core.topics import rise
from detection.core.topics.rise import TermCounts
from detection.models.day import span
from detection.models.topic import Cluster, ClusteredDay, ClusterRise
from detection.pipelines.db import bulk

# A rise becomes the usual within a month, so no spell is longer than this.
_LONGEST_SPELL = timedelta(days=90)

Stretch = tuple[date, date]  # Its first and last days.


@dataclass(frozen=True)
class Spell:
    rises: list[ClusterRise]

    @property
    def cluster(self) -> int:
        return self.rises[0].cluster

    @property
    def start(self) -> date:
        return self.rises[0].day

    @property
    def end(self) -> date:
        return self.rises[-1].day

    @property
    def voices(self) -> int:
        return sum(day.voices for day in self.rises)

    @property
    def usual_share(self) -> float:
        return sum(day.voices * day.usual_share for day in self.rises) / self.voices

    def severity(self, counted_share: float = 1) -> float:
        """If only this share of its voices counts."""
        voices, usual_shares = np.array([(day.voices, day.usual_share) for day in self.rises]).T
        return rise.severity(voices * counted_share, usual_shares)


def update_rises() -> list[date]:
    """Judge the changed days, and those whose baselines hold one. Return them all, in order."""
    flags = dict(ClusteredDay.objects.order_by("day").values_list("day", "is_judged"))
    collected = list(flags)
    baselines = {day: rise.baseline_days(day, _around(day, collected)) for day in collected}
    days = [day for day in collected if not all(flags[d] for d in (day, *baselines[day]))]

    @lru_cache(2 * rise.BASELINE_DAYS)
    def terms_of(day: date) -> TermCounts:
        return TermCounts.from_bytes(ClusteredDay.objects.get(day=day).terms)

    ClusterRise.objects.filter(day__in=days).delete()
    ClusterRise.objects.bulk_create(
        row
        for day, sizes in _sizes(days).items()
        for row in _rises(day, sizes, baselines[day], terms_of)
    )
    ClusteredDay.objects.filter(is_judged=False).update(is_judged=True)
    return days


def spells_touching(stretches: list[Stretch]) -> list[Spell]:
    """The stretches are in order, and do not overlap."""
    around = stretches[0][0] - _LONGEST_SPELL, stretches[-1][1] + _LONGEST_SPELL
    rises = ClusterRise.objects.filter(day__range=around)
    spells = []
    for _, of_cluster in groupby(rises.order_by("cluster", "day"), lambda row: row.cluster):
        rows = list(of_cluster)
        spells += [Spell(rows[part]) for part in rise.spells([row.day for row in rows])]
    touching = [
        s for s in spells if any(first <= s.end and s.start <= last for first, last in stretches)
    ]
    return [s for s in touching if max(day.voices for day in s.rises) >= rise.MIN_PEAK_VOICES]


def _around(day: date, collected: list[date]) -> list[date]:
    place = bisect_left(collected, day)
    return collected[max(place - rise.BASELINE_DAYS, 0) : place + rise.BASELINE_DAYS]


def _sizes(days: list[date]) -> dict[date, dict[int, int]]:
    """Return the voices of each cluster that has enough, on each of these days."""
    spans = [span(day, day) for day in days]
    rows = bulk.read(
        """
        SELECT (start AT TIME ZONE %(zone)s)::date, cluster, voices
        FROM unnest(%(starts)s::timestamptz[], %(stops)s::timestamptz[]) AS days (start, stop),
        LATERAL (
            SELECT cluster, count(DISTINCT wording) AS voices FROM detection_clusterpost
            WHERE created_at >= start AND created_at < stop AND cluster <> 0 GROUP BY cluster
        ) AS sizes
        WHERE voices >= %(least)s ORDER BY 1
        """,
        {
            "zone": timezone.get_default_timezone_name(),
            "starts": [start for start, _ in spans],
            "stops": [stop for _, stop in spans],
            "least": rise.MIN_DAY_VOICES,
        },
        {"day": pl.Date, "cluster": pl.Int64, "voices": pl.Int64},
    )
    return {
        day: {cluster: voices for _, cluster, voices in of_day}
        for day, of_day in groupby(rows.iter_rows(), lambda row: row[0])
    }


def _rises(
    day: date, sizes: dict[int, int], baseline: list[date], terms_of: Callable[[date], TermCounts]
) -> list[ClusterRise]:
    stored = dict(Cluster.objects.filter(id__in=sizes).values_list("id", "signature"))
    if not stored:
        return []
    signatures = [TermCounts.from_bytes(signature) for signature in stored.values()]
    shares = rise.usual_shares(signatures, day, terms_of(day), {d: terms_of(d) for d in baseline})
    return [
        ClusterRise(
            day=day, cluster=id_, voices=sizes[id_], usual_share=share, baseline_days=len(baseline)
        )
        for id_, share in zip(stored, shares.tolist(), strict=True)
        if rise.has_risen(sizes[id_], share)
    ]
