"""Counting what became of a source's posts."""

from collections import Counter, defaultdict
from datetime import date

import polars as pl
from django.db.models import F

from detection.models.day import local_days
from detection.models.source import Source, SourceDay

# A post's row and index entries, and about one match, without its text and id.
BYTES_A_POST = 300


class Tally:
    def __init__(self) -> None:
        self._days: defaultdict[date, Counter[str]] = defaultdict(Counter)

    def add(self, field: str, day: date, amount: int) -> None:
        if amount:
            self._days[day][field] += amount

    def count(self, field: str, times: pl.Series) -> None:
        for day, amount in local_days(times).value_counts().iter_rows():
            self.add(field, day, amount)

    def count_stored(self, posts: pl.DataFrame) -> None:
        self.count("stored", posts["created_at"])
        size = pl.sum_horizontal(pl.col("text", "external_id").str.len_bytes()) + BYTES_A_POST
        sizes = posts.group_by(local_days(posts["created_at"])).agg(size.cast(pl.Int64).sum())
        for day, amount in sizes.iter_rows():
            self.add("stored_bytes", day, amount)

    def save(self, source: Source) -> None:
        """Call this in a transaction. The source's row is locked, so that no day is made twice."""
        if self._days:
            Source.objects.select_for_update(no_key=True).filter(id=source.id).exists()
        for day, counts in self._days.items():
            more = {field: F(field) + amount for field, amount in counts.items()}
            if not source.days.filter(day=day).update(**more):
                SourceDay.objects.create(source=source, day=day, **counts)
