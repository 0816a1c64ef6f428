"""Storing official counts, so that a later import revises them and any import can be undone."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

import polars as pl
from django.db.models import F, Func, Value

from detection.core.errors import UserError, printable
from detection.models import Import, KeywordGroup, OfficialCount, OfficialSeries
from detection.models.day import local_day
from detection.pipelines.db import bulk
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.imports import records
from detection.pipelines.official import whereabouts
from detection.sources.count_periods import is_weekly
from detection.sources.counts import gap_notes

MAX_SERIES, MAX_NAME_CHARACTERS = 2_000, 200
_EARLIEST = date(1950, 1, 1)
_SCHEMA = {"series_id": pl.Int64, "day": pl.Date, "count": pl.Float64, "total": pl.Float64}


@dataclass(frozen=True)
class CountsReport:
    series: int
    stored: int
    revised: int
    repeated: int
    notes: list[str]


def store_counts(
    counts: pl.DataFrame,
    file: str,
    *,
    person: str,
    now: datetime,
    name: str = "",
    place: str = "",
    group: str = "",
) -> CountsReport:
    """Store what `read_counts` gave, all or none. An empty cell leaves a stored value as it is.

    `name` is the only series' name, or else goes before each. `place` and `group` are for series
    whose rows name none.
    """
    if name := " ".join(printable(name).split()):
        before = pl.format("{} / {}", pl.lit(name), "series")
        counts = counts.with_columns(
            series=before if counts["series"].n_unique() > 1 else pl.lit(name)
        )
    counts = counts.filter(pl.col("count").is_not_null() | pl.col("gap").is_not_null())
    # A heading in other capitals is the same series.
    names = {each.lower(): each for each in OfficialSeries.objects.values_list("name", flat=True)}
    given = set(counts["series"].unique())
    renamed = {n: names[n.lower()] for n in given if names.get(n.lower(), n) not in given}
    if len(set(renamed.values())) == len(renamed):
        counts = counts.with_columns(pl.col("series").replace(renamed))
    rows = counts.with_columns(day=pl.col("step").cast(pl.Date))
    try:
        _check(rows, local_day(now))
        with (
            locked(Lock.OFFICIAL),
            records.recording(Import.Kind.COUNTS, file, person=person, now=now) as record,
        ):
            parts = rows.partition_by("series")
            series = [_series(part, place, group) for part in parts]
            ids = {each.name: each.id for each in series}
            rows = rows.with_columns(series_id=pl.col("series").replace_strict(ids)).select(
                *_SCHEMA
            )
            stood = current_counts(ids.values())
            known = len(rows.join(stood, ["series_id", "day"], "semi"))
            record.repeated = len(rows.join(stood, list(_SCHEMA), "semi", nulls_equal=True))
            record.stored = len(rows) - record.repeated
            _add(rows, record.id)
            _settle_periods(series)
    except UserError as error:
        raise UserError(printable(f"{file}: {error}")) from error
    notes = list(gap_notes(counts))
    return CountsReport(
        len(ids), len(rows) - known, known - record.repeated, record.repeated, notes
    )


def current_counts(series_ids: Collection[int]) -> pl.DataFrame:
    """Return `series_id`, `day`, `count` and `total` of the values that stand, in that order."""
    return bulk.read(
        """
        SELECT DISTINCT ON (series_id, day) series_id, day, count, total
        FROM detection_officialcount WHERE series_id = ANY(%s)
        ORDER BY series_id, day, import_ids[cardinality(import_ids)] DESC
        """,
        [list(series_ids)],
        _SCHEMA,
    )


def size_of(record: Import) -> tuple[int, int]:
    """Return how many values only this import gave, and how many others gave too."""
    given = OfficialCount.objects.filter(import_ids__contains=[record.id])
    alone = given.filter(import_ids__len=1).count()
    return alone, given.count() - alone


def remove(record: Import, now: datetime) -> None:
    """Take back an import's values, so that those which it revised stand again."""
    with locked(Lock.OFFICIAL):
        given = OfficialCount.objects.filter(import_ids__contains=[record.id])
        OfficialSeries.objects.filter(id__in=given.values("series")).update(settings=None)
        given.filter(import_ids__len=1).delete()
        given.update(import_ids=Func(F("import_ids"), Value(record.id), function="array_remove"))


def _check(rows: pl.DataFrame, today: date) -> None:
    if "hour" in rows.columns:
        raise UserError("counts are stored by day or week; sum the hours first")
    if rows.is_empty():
        raise UserError("there are no counts in it")
    for name, day in rows.filter(~pl.col("day").is_between(_EARLIEST, today))["series", "day"][
        :1
    ].rows():
        raise UserError(f'"{name[:60]}" has a count for {day}, which is not from 1950 to today')
    if (rows["series"].str.len_chars() > MAX_NAME_CHARACTERS).any():
        raise UserError(f"a series' name has over {MAX_NAME_CHARACTERS} characters")
    if (
        len({*rows["series"].unique(), *OfficialSeries.objects.values_list("name", flat=True)})
        > MAX_SERIES
    ):
        raise UserError(f"that would make over {MAX_SERIES:,} series")


def _series(rows: pl.DataFrame, place: str, group: str) -> OfficialSeries:
    """Return the rows' series, marked as changed. It keeps any place and group that it had."""
    name, days = rows["series"][0], rows["days"][0]
    series = OfficialSeries.objects.defer("scores").get_or_create(
        name=name, defaults={"days": days}
    )[0]
    stored = series.officialcount_set.values_list("day", flat=True).first()
    if not stored:
        series.days = days
    elif series.days == 7 and (rows["day"].dt.weekday() != stored.isoweekday()).any():
        raise UserError(f'"{name}" is stored by weeks that start on {stored:%A}, and these do not')
    elif series.days == 1 and "week" in rows.columns:
        raise UserError(f'"{name}" is stored by day, and these are weeks')
    if place := str(rows["place"].drop_nulls().last() or place).strip():
        series.place = whereabouts.known_name(place)
    groups = KeywordGroup.objects.watched()
    if group := printable(str(rows["keyword_group"].drop_nulls().last() or group)).strip():
        if not (named := groups.filter(name__iexact=group).first()):
            raise UserError(f'no keyword group is called "{group[:60]}"')
        series.group = named
    elif not series.group_id:
        series.group = groups.filter(name__iexact=name).first()
    series.settings = None
    series.save()
    return series


def _add(rows: pl.DataFrame, import_id: int) -> None:
    arrays = {each.name: bulk.array(each.cast(pl.String).fill_null("NULL")) for each in rows}
    bulk.execute(
        """
        INSERT INTO detection_officialcount AS stored (series_id, day, count, total, import_ids)
        SELECT *, ARRAY[%(import)s]::int[] FROM unnest(
            %(series_id)s::bigint[], %(day)s::date[], %(count)s::float[], %(total)s::float[]
        )
        ON CONFLICT ON CONSTRAINT one_row_a_value
        DO UPDATE SET import_ids = stored.import_ids || excluded.import_ids
        """,
        {"import": import_id, **arrays},
    )


def _settle_periods(series: list[OfficialSeries]) -> None:
    """Weeks that come one at a time, each as a date, look like days until there are three."""
    daily = current_counts([each.id for each in series if each.days == 1])
    weekly = daily.filter(is_weekly(pl.col("day").dt.epoch("d")).over("series_id"))
    OfficialSeries.objects.filter(id__in=weekly["series_id"].unique().to_list()).update(days=7)
