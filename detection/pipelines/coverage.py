"""How much of each day each live source collected."""

from datetime import datetime, timedelta

import polars as pl
from django.utils import timezone

from detection.models.day import span
from detection.models.source import Source

Stretch = tuple[datetime, datetime]


def daily_shares() -> pl.DataFrame:
    """Return `source_id`, `day` and the `share` of that local day, 0 to 1, that was collected.

    A source has a row for each day from its first to its latest. Files and the API have none.
    """
    rows = []
    for source in Source.objects.prefetch_related("gaps"):
        if not (source.started_at and source.complete_to):
            continue
        whole = source.started_at, source.complete_to
        gaps = [(gap.start, gap.stop) for gap in source.gaps.all()]
        first, last = (timezone.localdate(end, timezone.get_default_timezone()) for end in whole)
        for day in (first + timedelta(n) for n in range((last - first).days + 1)):
            hours = span(day, day)
            covered = _shared_seconds(hours, whole) - sum(_shared_seconds(hours, g) for g in gaps)
            rows.append((source.id, day, max(covered, 0) / _shared_seconds(hours, hours)))
    return pl.DataFrame(
        rows, {"source_id": pl.Int16, "day": pl.Date, "share": pl.Float64}, orient="row"
    )


def _shared_seconds(one: Stretch, other: Stretch) -> float:
    return max(min(one[1], other[1]).timestamp() - max(one[0], other[0]).timestamp(), 0)
