"""The voices beside each daily count. Only the texts of matching posts are read."""

from datetime import date

import polars as pl

from detection.core.alarms import daily_voices
from detection.models import Area, Day, KeywordGroup
from detection.models.day import span
from detection.models.erasure import first_kept_day
from detection.models.keyword_group import MAIN_SOURCE
from detection.pipelines.db import bulk
from detection.pipelines.db.read_ahead import gathered, work_beside
from detection.pipelines.imports.file_sources import IN_SOURCE, members
from detection.pipelines.keywords import matches
from detection.pipelines.posts import post_store

_HABIT_DAYS = 28


def count(run: list[date]) -> None:
    """Store the voices of these consecutive days, whose posts have just been counted.

    A day's voices depend on its own posts alone, so not on the order in which they came.
    """
    posts = dict(Day.objects.filter(day__in=run).values_list("day", "post_count"))
    batches = list(gathered(run, lambda day: posts.get(day) or 0, post_store.BATCH_POSTS))
    for source in {MAIN_SOURCE, *KeywordGroup.with_copies.values_list("source", flat=True)}:
        _count_source(source, batches)


def _count_source(source: str, batches: list[list[date]]) -> None:
    everywhere = Area.objects.everywhere().id
    read = (_read(source, days) for days in batches)
    for series, days in work_beside(lambda frames: daily_voices.count(*frames), read):
        sums = series.group_by("day", "group").agg(pl.sum("voices"))
        located = series.filter(pl.col("area") != everywhere)
        whole = sums.with_columns(area=pl.lit(everywhere, pl.Int64))
        bulk.execute(_STORE_SERIES, _arrays(pl.concat([located, whole], how="diagonal")))
        if source == MAIN_SOURCE:
            bulk.execute(_STORE_DAYS, _arrays(days))


def estimate_purged_days() -> None:
    """Give voices to days that were purged with their posts alone counted.

    Each series has its median voices a post on the first days that were kept. So a bot's posts in
    the old baseline hide nothing now.
    """
    kept_from = first_kept_day()
    if Day.objects.filter(day__lt=kept_from, voice_count=None, post_count__gt=0).exists():
        for statement in (_ESTIMATE_SERIES, _ESTIMATE_DAYS):
            bulk.execute(statement, {"kept_from": kept_from, "days": _HABIT_DAYS})


def _read(source: str, days: list[date]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the two frames of `daily_voices.count`, with days as ordinals."""
    starts, stops = map(list, zip(*(span(day, day) for day in days), strict=True))
    groups = KeywordGroup.with_copies.counted().filter(source=source)
    params = {
        **members(source),
        "groups": list(groups.values_list("id", flat=True)),
        "areas": matches.key_ranges()["areas"],
        "first": days[0].toordinal(),
        "start": starts[0],
        "stop": stops[-1],
        "starts": starts,
        "stops": stops,
        "loud": daily_voices.LOUD,
    }
    keys = dict.fromkeys(("day", "group", "area"), pl.Int64)
    columns = post_store.schema_of("created_at", "id", "author", "text")
    return (
        bulk.read(_MATCHES, params, {**keys, **columns}),
        bulk.read(_AUTHORS, params, dict.fromkeys(("day", "posts", "author", "people"), pl.Int64)),
    )


def _arrays(counts: pl.DataFrame) -> dict[str, str]:
    """Rounding twice keeps the order of a sum from deciding a half."""
    whole = counts.with_columns((pl.col("voices").round(6) + 0.5).floor().cast(pl.Int64))
    return {column.name: bulk.array(column) for column in whole}


_MATCHES = """
    SELECT %(first)s - 1 + width_bucket(created_at, %(starts)s::timestamptz[]),
        group_id, area_id, created_at, post_id, author, text
    FROM (
        SELECT * FROM detection_match
        WHERE group_id = ANY(%(groups)s::bigint[]) AND area_id = ANY(%(areas)s::bigint[])
            AND created_at >= %(start)s AND created_at < %(stop)s AND kept
        ORDER BY created_at
    ) AS m, LATERAL (
        SELECT text FROM detection_post
        WHERE (created_at, id) = (m.created_at, m.post_id)
            AND created_at >= %(start)s AND created_at < %(stop)s LIMIT 1
    ) AS p
"""

# A post with no author is a person.
_AUTHORS = f"""
    SELECT %(first)s - 1 + position, written.*
    FROM unnest(%(starts)s::timestamptz[], %(stops)s::timestamptz[])
        WITH ORDINALITY AS day (start, stop, position),
    LATERAL (
        SELECT CASE WHEN author IS NULL THEN 1 ELSE n END,
            CASE WHEN n > %(loud)s THEN author END,
            sum(CASE WHEN author IS NULL THEN n ELSE 1 END)
        FROM (
            SELECT author, count(*) AS n FROM detection_post
            WHERE created_at >= start AND created_at < stop AND NOT is_retweet AND {IN_SOURCE}
            GROUP BY author
        ) AS each
        GROUP BY 1, 2
    ) AS written
"""

_STORE_SERIES = """
    UPDATE detection_dailycount c SET voice_count = voices
    FROM unnest(%(group)s::bigint[], %(area)s::bigint[], %(day)s::int[], %(voices)s::int[])
        AS counted (group_id, area_id, ordinal, voices)
    WHERE (c.group_id, c.area_id, c.day)
        = (counted.group_id, counted.area_id, date '0001-01-01' + (ordinal - 1))
        AND voices <> post_count
"""

_STORE_DAYS = """
    UPDATE detection_day SET voice_count = greatest(voices, 1)
    FROM unnest(%(day)s::int[], %(voices)s::int[]) AS counted (ordinal, voices)
    WHERE day = date '0001-01-01' + (ordinal - 1)
"""

_HABIT = """
    percentile_disc(0.5) WITHIN GROUP (ORDER BY coalesce(voice_count::float / post_count, 1))
"""
_FIRST_KEPT = "day >= %(kept_from)s AND day - %(days)s < %(kept_from)s AND post_count > 0"

# One day's burst is no habit.
_ESTIMATE_SERIES = f"""
    UPDATE detection_dailycount c SET voice_count = ceil(post_count * share)
    FROM (
        SELECT group_id, area_id, {_HABIT} AS share FROM detection_dailycount
        WHERE {_FIRST_KEPT} GROUP BY 1, 2 HAVING count(*) > 2
    ) AS habit
    WHERE (c.group_id, c.area_id) = (habit.group_id, habit.area_id) AND share < 1
        AND day IN (SELECT day FROM detection_day WHERE day < %(kept_from)s AND voice_count IS NULL)
"""

_ESTIMATE_DAYS = f"""
    UPDATE detection_day SET voice_count = ceil(
        post_count * (SELECT coalesce({_HABIT}, 1) FROM detection_day WHERE {_FIRST_KEPT})
    )
    WHERE day < %(kept_from)s AND voice_count IS NULL
"""
