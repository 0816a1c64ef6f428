"""What a detection run looks at: the groups, areas and days, and the counts that are valid."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from detection.core.alarms.series import Calendar, ScoredSeries
from detection.models import Area, Classifier, Installation, KeywordGroup
from detection.models.erasure import first_kept_day
from detection.models.score import BLOCK_DAYS, block_of
from detection.pipelines.db import bulk


@dataclass(frozen=True)
class Watched:
    calendar: Calendar
    groups: list[KeywordGroup]
    areas: list[Area]  # `Everywhere` is last.
    valid_from: NDArray[np.int64]  # For each group and area, a day's ordinal.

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
        """Return counts by group, area (both given by position) and consecutive day, or NaN."""
        ids = [self.group_ids[n] for n in groups], [self.area_ids[n] for n in areas]
        rows = bulk.read(
            """
            SELECT group_id, area_id, day - %(first)s, post_count FROM detection_dailycount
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
    """Also note, in `installation`, when each group and area took its present form.

    Purged days cannot be counted again, so they are missing for one that is new or changed,
    unless it is among the `steady` groups. An earlier form is remembered until the next purge,
    so that undoing a change brings its history back.
    """
    groups = list(KeywordGroup.objects.watched().select_related("event_type").order_by("id"))
    areas = [*Area.objects.on_map().defer("shape").order_by("id"), Area.objects.everywhere()]
    filters = dict(Classifier.objects.filter(is_in_use=True).values_list("name", "id"))
    forms = {
        **{
            f"group {g.id}": [sorted(g.aliases), filters.get(g.event_type.filter_name)]
            for g in groups
        },
        **{f"area {area.id}": [] for area in areas},
    }
    known, kept_from = installation.definitions, first_kept_day().toordinal()
    earlier = {name: entry for name, entry in known.items() if name.endswith(f" in {kept_from}")}
    for key in (key for key in known if key.count(" ") == 1):
        if known[key][0] != forms.get(key):
            earlier[f"{key} as {known[key][0]} in {kept_from}"] = known[key]
    steady_keys, current = {f"group {group}" for group in steady}, {}
    for key, form in forms.items():
        carries_on = key in known and (known[key][0] == form or key in steady_keys)
        entry = known[key] if carries_on else earlier.get(f"{key} as {form} in {kept_from}")
        current[key] = [form, entry[1] if entry else kept_from]
    installation.definitions = earlier | current
    since = np.array([day for _, day in current.values()])
    return Watched(
        calendar, groups, areas, np.maximum.outer(since[: len(groups)], since[len(groups) :])
    )
