"""Scoring days with the calibrated detector, from the latest checkpoint that still holds."""

from datetime import date

import numpy as np
import polars as pl
from django.db.models import FloatField, Func, Max
from scipy.sparse import csr_array

from detection.core.calibrated import collection, memory, scan
from detection.core.calibrated.collection import Collected
from detection.core.calibrated.watch import Watch, WatchedDay
from detection.core.geo import sphere
from detection.models import Area, Day
from detection.models.day import span
from detection.models.score import BLOCK_DAYS, Checkpoint, ScoreBlock, block_of
from detection.pipelines.alarms import series_days
from detection.pipelines.alarms.today import Today
from detection.pipelines.alarms.watched import Watched, block_ordinals
from detection.pipelines.live import coverage
from detection.pipelines.places import local_holidays
from detection.sources.holidays import holidays_of

# Posts that come later than this many blocks have all history scored again.
_CHECKPOINTS = 4


def score_days(
    watched: Watched, workload: float, needed_from: date, today: Today | None
) -> dict[int, WatchedDay]:
    """Store the scores from that day or earlier on, and return those days by their ordinals."""
    shape = len(watched.groups), len(watched.areas)
    # A source that is kept apart has none, and is scored from its first day.
    checkpoints = Checkpoint.objects.none() if watched.is_apart else Checkpoint.objects.all()
    earlier = checkpoints.filter(block__lte=block_of(needed_from))
    first = earlier.aggregate(latest=Max("block", default=0))["latest"]
    watch = Watch(shape[0], shape[1] - 1)
    if first:
        memory.restore(watch, {part.name: part.array for part in earlier.filter(block=first)})
    checkpoints.exclude(
        block__in=[b for b in watched.blocks[-_CHECKPOINTS:] if b <= first]
    ).delete()
    ScoreBlock.objects.filter(group__in=watched.group_ids, block__gte=first).delete()

    collected, zones = _collected(watched, today), _zones(watched)
    covered = watched.calendar.first_day, date.fromordinal(int(watched.ordinals[-1]))
    holidays = holidays_of(local_holidays.of_region(), *covered)
    days = {}
    for block in (block for block in watched.blocks if block >= first):
        if block - 1 not in watched.blocks:
            watch = Watch(shape[0], shape[1] - 1)
        if not watched.is_apart and block > first and block in watched.blocks[-_CHECKPOINTS:]:
            for name, array in memory.dump(watch):
                Checkpoint.objects.create(block=block, name=name, array=array)
        ordinals = block_ordinals(block)
        counts = watched.voices(list(range(shape[0])), list(range(shape[1])), ordinals)
        figures = np.full((*shape, series_days.FIGURES, BLOCK_DAYS), np.nan)
        for n in np.flatnonzero(np.isin(ordinals, watched.ordinals)):
            day = int(ordinals[n])
            so_far = today.group_shares if today and today.day.toordinal() == day else None
            on_day = collected.on(day - watched.ordinals[0])
            occasion = holidays.occasion(day)
            days[day] = watch.step(day, counts[..., n], on_day, zones, workload, so_far, occasion)
            figures[..., n] = np.moveaxis(days[day].figures[[0, 1, 2, 3, 5]], 0, -1)
        series_days.store_block(block, watched.group_ids, watched.area_ids, figures)
    return days


def _collected(watched: Watched, today: Today | None) -> Collected:
    """Read the volumes and the sources' records, and mark the partly collected days."""
    calendar = watched.calendar
    days = [calendar.day(column) for column in range(len(calendar.volume))]
    length = np.array(
        [stop.timestamp() - start.timestamp() for start, stop in map(span, days, days)]
    )
    length /= 24 * 3600
    shares = coverage.daily_shares().filter(pl.col("day").is_between(days[0], days[-1]))
    sources = np.full((shares["source_id"].n_unique(), len(days)), np.nan)
    cells = shares["source_id"].rank("dense") - 1, (shares["day"] - days[0]).dt.total_days()
    sources[*(axis.to_numpy() for axis in cells)] = shares["share"].to_numpy()
    if today:
        length[calendar.column(today.day)] = today.share
    groups = list(range(len(watched.groups)))
    matched = watched.voices(groups, [len(watched.areas) - 1], watched.ordinals)[:, 0]
    collected = collection.collected(watched.volume_in_voices, matched, length)
    if watched.is_apart:
        return collected
    is_short = collection.apply_records(collected, sources)
    partial = [days[column] for column in np.flatnonzero(is_short | (collected.held_to > 1))]
    Day.objects.filter(day__in=partial, coverage=Day.Coverage.COLLECTED).update(
        coverage=Day.Coverage.PARTIAL
    )
    return collected


def _zones(watched: Watched) -> csr_array:
    def measure(template: str) -> Func:
        return Func("shape", template=template % "%(expressions)s", output_field=FloatField())

    figures = Area.objects.on_map().values_list(
        "id",
        measure("ST_X(ST_Centroid(%s))"),
        measure("ST_Y(ST_Centroid(%s))"),
        measure("ST_Area(%s)"),
    )
    by_id = {area_id: rest for area_id, *rest in figures}
    lon, lat, square_degrees = np.reshape([by_id[n] for n in watched.area_ids[:-1]], (-1, 3)).T
    radii = np.radians(np.sqrt(square_degrees * np.cos(np.radians(lat)) / np.pi))
    return scan.zones_of(sphere.to_xyz_km(lon, lat), radii * sphere.EARTH_RADIUS_KM)
