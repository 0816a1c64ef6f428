"""The posts behind a series: those that match its group, in its area, and pass its filter."""

from collections.abc import Sequence
from datetime import date

import polars as pl

from detection.core.alarms import severity
from detection.models import Area, Event
from detection.models.day import span
from detection.pipelines.db import bulk
from detection.sources.tables.times import INSTANT


def member_area_ids(area: Area, neighbour_ids: Sequence[int] = ()) -> list[int]:
    """Return the areas whose matches count in this one's series, or in its cluster."""
    if area.is_everywhere:
        return list(Area.objects.current().values_list("id", flat=True))
    return [area.id, *neighbour_ids]


def series_posts(
    group_id: int,
    area: Area,
    first: date,
    last: date,
    *,
    neighbour_ids: Sequence[int] = (),
    one_in: int = 1,
) -> pl.DataFrame:
    """Return `created_at`, `id`, `author` and `text` of the series' posts on these days.

    `one_in` takes a sample, the same one every time.
    """
    start, stop = span(first, last)
    return bulk.read(
        """
        SELECT m.created_at, m.post_id, m.author, (
            SELECT text FROM detection_post p
            WHERE (p.created_at, p.id) = (m.created_at, m.post_id)
                AND p.created_at >= %(start)s AND p.created_at < %(stop)s
        )
        FROM detection_match m
        WHERE group_id = %(group)s AND area_id = ANY(%(areas)s::bigint[])
            AND m.created_at >= %(start)s AND m.created_at < %(stop)s AND kept
            AND mod(m.post_id, %(one_in)s) = 0
        """,
        {
            "group": group_id,
            "areas": member_area_ids(area, neighbour_ids),
            "one_in": one_in,
            "start": start,
            "stop": stop,
        },
        {"created_at": INSTANT, "id": pl.Int64, "author": pl.Int64, "text": pl.String},
    ).sort("created_at", "text", "id")


def add_tallies(group_id: int, alarms: Sequence[Event]) -> None:
    """Give one group's unsaved alarms their scope, and their figures of posts and authors."""
    if not alarms:
        return
    for alarm, (posts, authors, unsigned, digest) in zip(
        alarms, _tally(group_id, alarms).rows(), strict=True
    ):
        alarm.standing = Event.Standing.ALARM
        alarm.post_count, alarm.author_count, alarm.post_digest = (
            posts,
            authors or None,
            digest or 0,
        )
        alarm.posts_per_author = severity.posts_per_author(posts, authors, unsigned)
        if alarm.area.is_everywhere:
            alarm.scope = Event.Scope.NATIONWIDE
        elif alarm.neighbour_ids:
            alarm.scope = Event.Scope.CLUSTER


def _tally(group_id: int, alarms: Sequence[Event]) -> pl.DataFrame:
    members = {area: member_area_ids(area) for area in {alarm.area for alarm in alarms}}
    spans = [span(alarm.start, alarm.end) for alarm in alarms]
    return bulk.read(
        """
        SELECT tally.*
        FROM unnest(%(areas)s::text[], %(starts)s::timestamptz[], %(stops)s::timestamptz[])
            WITH ORDINALITY AS alarm (areas, start, stop, position),
        LATERAL (
            SELECT count(*), count(DISTINCT author), count(*) - count(author), bit_xor(post_id)
            FROM detection_match
            WHERE group_id = %(group)s AND area_id = ANY(alarm.areas::bigint[])
                AND created_at >= alarm.start AND created_at < alarm.stop AND kept
        ) AS tally (posts, authors, unsigned, digest)
        ORDER BY position
        """,
        {
            "group": group_id,
            "areas": [bulk.array(pl.Series(members[a.area] + a.neighbour_ids)) for a in alarms],
            "starts": [start for start, _ in spans],
            "stops": [stop for _, stop in spans],
        },
        dict.fromkeys(("posts", "authors", "unsigned", "digest"), pl.Int64),
    )
