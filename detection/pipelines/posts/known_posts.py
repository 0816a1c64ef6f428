"""Finding which of a batch's posts are stored already, in this wording or another.

No index finds a file's post by its network's id, since that would slow every import. But another
export moves a post by hours at most, so an import reads the ids of the hours around its posts,
once, and keeps them while it works there.
"""

from dataclasses import dataclass
from datetime import timedelta

import polars as pl
from django.conf import settings

from detection.core import sameness
from detection.models import Day, Installation
from detection.pipelines.db import bulk
from detection.pipelines.posts import post_store

_KEYS = post_store.schema_of("created_at", "id", "import_id", "external_id")
_COMPARED = ("author", "lon", "lat", "text")
_NAME = pl.col("external_id").hash().alias("name")
_HOUR = pl.col("created_at").dt.epoch("s") // 3600
_REACH_HOURS = sameness.REACH // timedelta(hours=1)
_HOURS_A_READ = 48
# A batch that is thinly spread over a long history has the database look for its ids instead,
# but only so many times, since each goes through all those hours again.
_STORED_FOR_EACH_NEW, _MOST_SEARCHES = 30, 10
# After so many batches that repeat no unrecorded post, only their own seconds are looked at.
_MOST_MISSES = 3


@dataclass(frozen=True)
class Sifted:
    new: pl.DataFrame
    # These two are of posts that another import stored, and that undoing it would remove.
    repeats: pl.DataFrame
    variants: pl.DataFrame  # With `stored_id`.


class KnownPosts:
    """For one import or delivery, which holds `Lock.POSTS` and stores all that `sift` calls new."""

    def __init__(self, import_id: int | None, *, is_live: bool) -> None:
        self.import_id, self._is_live = import_id, is_live
        self._hours: set[int] = set()
        self._kept = _keyed(pl.DataFrame(schema=_KEYS))
        self._searches = self._misses = 0
        self._unrecorded = [] if is_live else Installation.load().unrecorded_span

    def sift(self, posts: pl.DataFrame) -> Sifted:
        stored = self._namesakes(posts)
        rest = posts.join(stored, on="id", how="anti", maintain_order="left")
        same = _in_other_exports(rest, stored)
        new = rest.join(same, on="id", how="anti", maintain_order="left")
        if self._unrecorded:
            new = self._without_rereadings(new, posts, same)
        if self._hours:
            self._kept = pl.concat([self._kept, _keyed(new).filter(_HOUR.is_in(self._hours))])
        others = stored.filter(pl.col("import_id") != (self.import_id or 0))
        same = same.join(others, left_on="stored_id", right_on="id", how="semi")
        return Sifted(new, others.join(posts, on="id", how="semi"), rest.join(same, on="id"))

    def _namesakes(self, posts: pl.DataFrame) -> pl.DataFrame:
        """Return the keys of the stored posts that have one of these ids, at about their times."""
        if posts.is_empty():
            return self._kept.clear()
        if self._is_live:
            return _keyed(_of_delivery(posts))
        hours = _hours_around(posts)
        unread = sorted(hours - self._hours)
        if self._searches < _MOST_SEARCHES and _size(unread) > _STORED_FOR_EACH_NEW * len(posts):
            self._searches += 1
            wanted = "external_id = ANY(%(names)s::text[])"
            names = posts["external_id"].to_list()
            return _keyed(_in_hours(sorted(hours), _KEYS, wanted, names=names))
        if self._hours - hours:
            self._kept = self._kept.filter(_HOUR.is_in(hours))
        some = (unread[n : n + _HOURS_A_READ] for n in range(0, len(unread), _HOURS_A_READ))
        self._kept = pl.concat([self._kept, *(_keyed(_in_hours(each, _KEYS)) for each in some)])
        self._hours = hours
        return self._kept.filter(pl.col("name").is_in(posts.select(_NAME)["name"].implode()))

    def _without_rereadings(
        self, new: pl.DataFrame, posts: pl.DataFrame, same: pl.DataFrame
    ) -> pl.DataFrame:
        """Posts from before imports were recorded may have been read otherwise than they are now.

        Words and a time say little of one post, so they count only where most of the batch, or of
        the posts stored around it, is accounted for: that is the same file again.
        """
        first, last = self._unrecorded
        is_near = pl.col("created_at").is_between(first - sameness.REACH, last + sameness.REACH)
        if (near := new.filter(is_near)).is_empty():
            return new
        schema = post_store.schema_of("created_at", "id", "external_id", "text")
        unrecorded = "import_id IS NULL AND source_id IS NULL"
        taken, known = pl.concat([posts["id"], same["stored_id"]]), len(posts) - len(new)
        for reach in (0, _REACH_HOURS)[: 1 if self._misses >= _MOST_MISSES else 2]:
            stored = _in_hours(sorted(_hours_around(near, reach)), schema, unrecorded)
            stored = stored.filter(~pl.col("id").is_in(taken.implode()))
            pairs = sameness.rereadings(near.select(*schema), stored, settings.TIME_ZONE)
            if len(pairs) == len(near):
                break
        unpaired = min(len(near), len(stored)) - len(pairs)
        if known + len(pairs) < unpaired:
            self._misses += 1
            return new
        return new.join(pairs, on="id", how="anti", maintain_order="left")


def _in_other_exports(posts: pl.DataFrame, stored: pl.DataFrame) -> pl.DataFrame:
    """Return `id` and `stored_id`. Of a post that the batch has twice, the longer text stays."""
    names = pl.concat([stored["name"], posts.select(_NAME)["name"]])
    if posts.is_empty() or names.n_unique() == len(names):
        return posts.select("id", stored_id="id").clear()
    shared = names.value_counts().filter(pl.col("count").is_between(2, sameness.MOST_NAMESAKES))
    posts = (
        posts.with_columns(_NAME)
        .join(shared, on="name", how="semi")
        .sort(pl.col("text").str.len_bytes(), "id", descending=True)
        .with_row_index("turn", 1)
    )
    earlier = pl.concat([stored, posts], how="diagonal").select(
        "name", stored_at="created_at", stored_id="id", stored_turn=pl.col("turn").fill_null(0)
    )
    pairs = posts.join(earlier, on="name").filter(
        pl.col("stored_turn") < pl.col("turn"), sameness.may_be_same()
    )
    keys = stored.join(pairs, left_on="id", right_on="stored_id", how="semi")
    compared = pl.concat([post_store.by_key(keys, "id", *_COMPARED), posts["id", *_COMPARED]])
    pairs = pairs.join(compared.select(pl.all().name.prefix("stored_")), on="stored_id")
    return sameness.namesakes(pairs.sort("stored_turn"))


def _keyed(posts: pl.DataFrame) -> pl.DataFrame:
    return posts.select("created_at", "id", "import_id", _NAME)


def _hours_around(posts: pl.DataFrame, reach: int = _REACH_HOURS) -> set[int]:
    own = posts.select(_HOUR.unique()).to_series()
    return {hour + step for hour in own for step in range(-reach, reach + 1)}


def _size(hours: list[int]) -> float:
    """Return about how many posts these hours hold, as far as they have been counted."""
    days = pl.from_epoch(pl.Series(hours, dtype=pl.Int64) // 24, "d").to_list()
    counted = Day.objects.filter(day__in=set(days), post_count__gt=0)
    posts = dict(counted.values_list("day", "post_count"))
    return sum(posts.get(day) or 0 for day in days) / 24


def _in_hours(
    hours: list[int], schema: bulk.Schema, condition: str = "true", **values: object
) -> pl.DataFrame:
    starts, stops = sorted({*hours} - {h + 1 for h in hours}), {h + 1 for h in hours} - {*hours}
    return bulk.read(
        f"""
        SELECT posts.* FROM unnest(%(starts)s::bigint[], %(stops)s::bigint[]) AS run (start, stop),
        LATERAL (
            SELECT {", ".join(schema)} FROM detection_post
            WHERE created_at >= to_timestamp(start * 3600)
                AND created_at < to_timestamp(stop * 3600) AND {condition} OFFSET 0
        ) AS posts
        """,
        {"starts": starts, "stops": sorted(stops), **values},
        schema,
    )


def _of_delivery(posts: pl.DataFrame) -> pl.DataFrame:
    """Deliveries are small and many: look at their own seconds, and in the index of live posts."""
    stored = f"""
        SELECT {", ".join(_KEYS)} FROM detection_post
        WHERE created_at BETWEEN %(first)s AND %(last)s AND external_id = ANY(%(names)s::text[])
    """
    times = posts["created_at"].sort()
    return bulk.read(
        f"""
        {stored} AND source_id IS NOT NULL UNION ALL {stored} AND source_id IS NULL
        AND created_at = ANY(ARRAY(SELECT to_timestamp(unnest(%(seconds)s::bigint[]))))
        """,
        {
            "first": times[0] - sameness.REACH,
            "last": times[-1] + sameness.REACH,
            "names": posts["external_id"].to_list(),
            "seconds": bulk.array(times.dt.epoch("s").unique()),
        },
        _KEYS,
    )
