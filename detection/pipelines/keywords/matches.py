"""Keeping matches true to the keyword groups, filters and areas in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from detection.core.annotation import MATCH_COLUMNS, Annotator, with_areas
from detection.core.filters.linear import Filter
from detection.core.keywords import matcher_of
from detection.models import Area, Day, KeywordGroup, Match
from detection.models.erasure import first_kept_day
from detection.pipelines.db import bulk
from detection.pipelines.db.pieces import Work, shared_out
from detection.pipelines.filters import classifiers
from detection.pipelines.keywords import group_copies
from detection.pipelines.places.locator import StoredAreas, load_locator
from detection.pipelines.posts import post_store
from detection.sources.tables.times import INSTANT


@dataclass(frozen=True)
class Matching(Work[pl.DataFrame, pl.DataFrame]):
    """From a batch of placed posts to its matches."""

    aliases: dict[int, list[str]]
    filters: list[tuple[Filter, list[int]]]  # Each with its groups.
    areas: StoredAreas

    @classmethod
    def of(cls, groups: Sequence[KeywordGroup]) -> "Matching":
        by_filter = _by_filter(groups).items()
        return cls(
            {group.id: group.aliases for group in groups},
            [(classifiers.in_use(name).as_filter(), ids) for name, ids in by_filter],
            StoredAreas.load(),
        )

    def __call__(self, item: pl.DataFrame) -> pl.DataFrame:
        return self._annotator.annotate(item)

    @cached_property
    def _annotator(self) -> Annotator:
        return Annotator(matcher_of(self.aliases), self.filters, self.areas.locator())


def _by_filter(groups: Sequence[KeywordGroup]) -> dict[str, list[int]]:
    group_ids: dict[str, list[int]] = {}
    for group in groups:
        group_ids.setdefault(group.event_type.filter_name, []).append(group.id)
    return group_ids


def key_ranges() -> dict[str, list[int]]:
    """Return every group and area that a match can have.

    A query by time alone names them all, because they come before time in the only index.
    """
    return {
        "groups": list(KeywordGroup.with_copies.watched().values_list("id", flat=True)),
        "areas": list(Area.objects.current().values_list("id", flat=True)),
    }


def store(matches: pl.DataFrame) -> None:
    bulk.write(Match, matches.select(MATCH_COLUMNS).sort("group_id", "area_id", "created_at"))


def rematch(groups: Sequence[KeywordGroup]) -> None:
    """Match these groups against every stored post, in place of the matches that they had."""
    Match.objects.filter(group__in=group_copies.of([group.id for group in groups])).delete()
    if watched := [group for group in groups if group.is_watched]:
        columns = ["created_at", "id", "author", "lon", "lat", "precision", "is_retweet", "text"]
        columns += ["lang"]
        for found in shared_out(Matching.of(watched), post_store.batches(columns)):
            store(found)
        group_copies.sort_matches(None, None)
    _mark_all_changed()
    for name, group_ids in _by_filter(watched).items():
        bulk.execute(
            _OVERRULE, {**key_ranges(), "groups": group_copies.of(group_ids), "name": name}
        )


def relocate(old_ranges: dict[str, list[int]]) -> None:
    """Move every match from the areas in `old_ranges` into the current ones."""
    locator = load_locator()
    schema: bulk.Schema = {
        "group_id": pl.Int64,
        "created_at": INSTANT,
        "post_id": pl.Int64,
        "kept": pl.Boolean,
        **post_store.schema_of("author", "lon", "lat", "precision"),
    }
    for first, last in post_store.spans():
        moved = bulk.read(
            """
            WITH m AS (
                DELETE FROM detection_match
                WHERE group_id = ANY(%(groups)s::bigint[]) AND area_id = ANY(%(areas)s::bigint[])
                    AND created_at BETWEEN %(first)s AND %(last)s
                RETURNING *
            )
            SELECT group_id, m.created_at, post_id, kept, m.author, lon, lat, precision
            FROM m JOIN detection_post p ON (p.created_at, p.id) = (m.created_at, m.post_id)
            WHERE p.created_at BETWEEN %(first)s AND %(last)s
            """,
            {**old_ranges, "first": first, "last": last},
            schema,
        )
        store(with_areas(moved, locator))
    _mark_all_changed()


def _mark_all_changed() -> None:
    Day.objects.filter(day__gte=first_kept_day()).update(is_stale=True)
    bulk.execute("ANALYZE detection_match")


_OVERRULE = """
    UPDATE detection_match m SET kept = c.keep FROM detection_correction c
    WHERE c.filter_name = %(name)s AND (m.created_at, m.post_id) = (c.created_at, c.post_id)
        AND group_id = ANY(%(groups)s::bigint[]) AND area_id = ANY(%(areas)s::bigint[])
        AND kept <> c.keep
"""
