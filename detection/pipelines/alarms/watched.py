"""What a detection run looks at: the groups, areas and days, and the counts that are valid."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from django.db.models import F
from numpy.typing import NDArray

from detection.core.alarms.series import Calendar, ScoredSeries
from detection.models import Area, Classifier, Day, Installation, KeywordGroup
from detection.models.erasure import first_kept_day
from detection.models.keyword_group import MAIN_SOURCE
from detection.models.score import BLOCK_DAYS, block_of
from detection.pipelines.db import bulk

# Each value is a form and the ordinal of its first day with counts. A present form is under its
# name, such as "group 3". A replaced one is shelved under a longer key until the next purge, so
# that undoing a change brings its history back.
Definitions = dict[str, list[Any]]


@dataclass(frozen=True)
class Watched:
    calendar: Calendar
    groups: list[KeywordGroup]
    areas: list[Area]  # `Everywhere` is last.
    valid_from: NDArray[np.int64]  # For each group and area, a day's ordinal.
    source: str = MAIN_SOURCE

    def of_source(self, source: str, calendar: Calendar) -> "Watched":
        """Return the same series as this source has them."""
        groups = KeywordGroup.with_copies.filter(source=source).select_related("event_type")
        copies = {group.name: group for group in groups}
        own = [copies[group.name] for group in self.groups]
        return replace(self, calendar=calendar, groups=own, source=source)

    @property
    def is_apart(self) -> bool:
        return self.source != MAIN_SOURCE

    @cached_property
    def group_ids(self) -> list[int]:
        return [group.id for group in self.groups]

    @cached_property
    def area_ids(self) -> list[int]:
        return [area.id for area in self.areas]

    @cached_property
    def blocks(self) -> list[int]:
        """Those with a collected day."""
        columns = np.flatnonzero(~np.isnan(self.calendar.volume))
        return sorted({block_of(self.calendar.day(column)) for column in columns.tolist()})

    def counts(
        self, groups: list[int], areas: list[int], ordinals: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        """Return posts by group, area (both given by position) and consecutive day, or NaN."""
        return self._read("post_count", groups, areas, ordinals)

    def voices(
        self, groups: list[int], areas: list[int], ordinals: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        """As `counts`, but in voices."""
        return self._read("coalesce(voice_count, post_count)", groups, areas, ordinals)

    @cached_property
    def volume_in_voices(self) -> NDArray[np.float64]:
        """As the calendar's volume, but without what loud accounts and matching copies add."""
        volume = self.calendar.volume.copy()
        if self.is_apart:
            return volume
        days = Day.objects.filter(voice_count__lt=F("post_count"))
        for day, voices in days.values_list("day", "voice_count"):
            column = self.calendar.column(day)
            if 0 <= column < len(volume) and not np.isnan(volume[column]):
                volume[column] = voices
        return volume

    def _read(
        self, figure: str, groups: list[int], areas: list[int], ordinals: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        ids = [self.group_ids[n] for n in groups], [self.area_ids[n] for n in areas]
        rows = bulk.read(
            f"""
            SELECT group_id, area_id, day - %(first)s, {figure} FROM detection_dailycount
            WHERE group_id = ANY(%(groups)s::bigint[]) AND area_id = ANY(%(areas)s::bigint[])
                AND day BETWEEN %(first)s AND %(last)s
            """,
            {
                "groups": ids[0],
                "areas": ids[1],
                "first": date.fromordinal(ordinals[0]),
                "last": date.fromordinal(ordinals[-1]),
            },
            dict.fromkeys(("group", "area", "day", "posts"), pl.Int64),
        )
        counts = np.zeros((len(groups), len(areas), len(ordinals)))
        cells = (
            rows[name].replace_strict(each, range(len(each)), return_dtype=pl.Int64).to_numpy()
            for name, each in zip(("group", "area"), ids, strict=True)
        )
        counts[*cells, rows["day"].to_numpy()] = rows["posts"].to_numpy()
        is_valid = ordinals >= self.valid_from[np.ix_(groups, areas)][..., None]
        return np.where(self.is_collected(ordinals) & is_valid, counts, np.nan)

    def is_warming_up(self, group: int, area: int, day: date, history_days: int) -> bool:
        """Return whether a purge has left this series too little history to judge that day."""
        first = self.valid_from[group, area]
        before = self.is_collected(np.arange(max(first, self.ordinals[0]), day.toordinal()))
        return bool(first > self.ordinals[0] and before.sum() < history_days)

    def is_collected(self, ordinals: NDArray[np.int64]) -> NDArray[np.bool_]:
        return np.isin(ordinals, self.ordinals[~np.isnan(self.calendar.volume)])

    @cached_property
    def ordinals(self) -> NDArray[np.int64]:
        return self.calendar.first_day.toordinal() + np.arange(len(self.calendar.volume))

    def ears(self, group: int, areas: list[int], first_column: int = 0) -> ScoredSeries:
        """Return one group's history, a row for each of these areas. Earlier days are gaps."""
        counts = self.counts([group], areas, self.ordinals[first_column:])[0]
        unread = (0, 0), (first_column, 0)
        return ScoredSeries(self.calendar, np.pad(counts, unread, constant_values=np.nan))


def block_ordinals(block: int) -> NDArray[np.int64]:
    return block * BLOCK_DAYS + np.arange(BLOCK_DAYS)


def load_watched(calendar: Calendar, installation: Installation, steady: set[int]) -> Watched:
    """Also note, in `installation.definitions`, from which day each group and area has counts.

    Purged days cannot be counted again, so they are missing for one that is new or whose form
    (its aliases and filter) has changed, unless it is among the `steady` groups.
    """
    groups = list(KeywordGroup.objects.counted().select_related("event_type").order_by("id"))
    areas = [*Area.objects.on_map().defer("shape").order_by("id"), Area.objects.everywhere()]
    filters = dict(Classifier.objects.filter(is_in_use=True).values_list("name", "id"))
    forms = {
        f"group {g.id}": [sorted(g.aliases), filters.get(g.event_type.filter_name)] for g in groups
    }
    forms |= {f"area {area.id}": [] for area in areas}
    installation.definitions = _dated(forms, installation.definitions, steady)
    since = np.array([installation.definitions[name][1] for name in forms])
    return Watched(
        calendar, groups, areas, np.maximum.outer(since[: len(groups)], since[len(groups) :])
    )


def _dated(forms: Mapping[str, object], stored: Definitions, steady: set[int]) -> Definitions:
    """Return each present form with its first day, and the forms replaced since the last purge."""
    kept_from = first_kept_day().toordinal()

    def shelved(name: str, form: object) -> str:
        return f"{name} as {form} in {kept_from}"

    dated = {}
    for key, (form, since) in stored.items():
        name, is_shelved, _ = key.partition(" as ")
        if not is_shelved and form != forms.get(name):  # Replaced or gone since the last run.
            dated[shelved(name, form)] = [form, since]
        elif key == shelved(name, form):  # Shelved since the last purge.
            dated.setdefault(key, [form, since])
    steady_names = {f"group {group}" for group in steady}
    for name, form in forms.items():
        carries_on = name in stored and (stored[name][0] == form or name in steady_names)
        entry = stored[name] if carries_on else dated.get(shelved(name, form))
        dated[name] = [form, entry[1] if entry else kept_from]
    return dated
