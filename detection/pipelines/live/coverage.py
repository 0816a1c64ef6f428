"""How much of each day each live source collected."""

from datetime import date, datetime

import polars as pl

from detection.models.day import days_from, local_day, span
from detection.models.source import Source


def daily_shares() -> pl.DataFrame:
    """Return `source_id`, `day` and the `share` of that local day, 0 to 1, that was collected.

    A source has a row for each day from its first to its latest. Files and the API have none.
    """
    rows = []
    for source in Source.objects.prefetch_related("gaps"):
        if not (source.started_at and source.complete_to):
            continue
        covered = _day_shares(source.started_at, source.complete_to)
        for gap in source.gaps.all():
            for day, lost in _day_shares(gap.start, gap.stop).items():
                if day in covered:
                    covered[day] -= lost
        rows += [(source.id, day, max(share, 0)) for day, share in covered.items()]
    return pl.DataFrame(
        rows, {"source_id": pl.Int16, "day": pl.Date, "share": pl.Float64}, orient="row"
    )


def _day_shares(start: datetime, stop: datetime) -> dict[date, float]:
    """Return the share of each local day that lies between these times."""
    first, last = (local_day(t) for t in (start, stop))
    shares = {}
    for day in days_from(first, last):
        begins, ends = (midnight.timestamp() for midnight in span(day, day))
        shared = min(ends, stop.timestamp()) - max(begins, start.timestamp())
        shares[day] = max(shared, 0) / (ends - begins)
    return shares
