"""Which source a file's posts belong to.

The first source to have posts is the main one, which collectors and the API add to. Every other is
kept apart, with its own counts, days and baselines, so that neither changes the other's alarms.
"""

import re
from dataclasses import dataclass
from datetime import date

import polars as pl

from detection.core.errors import UserError
from detection.models import Day, Import, KeywordGroup, Post
from detection.models.imports import SHARED_SOURCE
from detection.models.keyword_group import MAIN_SOURCE
from detection.pipelines.db import bulk
from detection.pipelines.keywords import group_copies, matches

# Where a file goes that is plainly of another collection.
OTHER_SOURCE = "other"
# A condition on posts, with `members` for its values.
IN_SOURCE = "coalesce(import_id = ANY(%(imports)s::int[]), false) = %(is_apart)s"

_SAMPLE_POSTS = 20_000
_TIMES_UNLIKE, _TIMES_UNMISTAKABLE = 5, 50
_LEAST_MATCHES = 50
_LEAST_DAYS = 7


def members(source: str) -> dict[str, object]:
    apart = Import.objects.apart()
    named = apart if source == MAIN_SOURCE else apart.filter(source=source)
    return {"imports": list(named.values_list("id", flat=True)), "is_apart": source != MAIN_SOURCE}


@dataclass(frozen=True)
class History:
    """What the main source held before an import."""

    days: set[date]
    rates: list[float]  # Matches a post, among its earliest posts and among its latest.

    @classmethod
    def load(cls) -> "History":
        times = Post.objects.values_list("created_at", flat=True)
        rates = []
        for order in ("created_at", "-created_at"):
            ends = times.order_by(order)
            if edge := ends.first():
                inner = next(iter(ends[_SAMPLE_POSTS : _SAMPLE_POSTS + 1]), None) or ends.last()
                rates += _rate(*sorted([edge, inner or edge]))
        return cls(set(Day.objects.values_list("day", flat=True)), rates)


def name_source(record: Import, name: str | None) -> None:
    """Do this before any of its posts is stored."""
    record.source = SHARED_SOURCE if name is None else name.strip().lower()
    if not re.fullmatch(r"\w[\w. -]{0,39}", record.source):
        raise UserError("a source's name is up to 40 letters, digits, spaces, dots and dashes")
    earlier = Import.objects.standing().filter(kind=Import.Kind.POSTS).exclude(id=record.id)
    if same := earlier.filter(source=record.source).first():
        record.is_apart = same.is_apart
    else:
        has_main = earlier.filter(is_apart=False).exists()
        record.is_apart = has_main or (record.has_own_source and Day.objects.exists())


def judge(record: Import, history: History, posts: int, found: int, days: set[date]) -> list[str]:
    """Say if the import looks like another collection and, if it plainly is, keep it apart.

    An outbreak raises the share of posts that match, and its end lowers it. But neither changes
    days that were collected already, nor takes it to nearly nothing for a week.
    """
    if not (history.rates and posts) or record.is_apart:
        return []
    least, most = (posts * rate for rate in (min(history.rates), max(history.rates)))
    is_poorer = least >= max(_LEAST_MATCHES, _TIMES_UNLIKE * found)
    is_richer = found >= max(_LEAST_MATCHES, _TIMES_UNLIKE * most) and len(days) >= _LEAST_DAYS
    overlaps = 2 * len(days & history.days) >= min(len(days), len(history.days))
    if not (is_poorer or (is_richer and overlaps)):
        return []
    sign = (
        f"It looks like another collection: it has {found:,} keyword matches, where as many of "
        f"the stored posts have about {least if is_poorer else most:,.0f}."
    )
    is_plain = overlaps or least >= _TIMES_UNMISTAKABLE * found
    if not (is_poorer and is_plain and len(days) >= _LEAST_DAYS):
        return [f"{sign} If it is, undo this import and repeat it with --source NAME"]
    shared, record.source, record.is_apart = record.source, OTHER_SOURCE, True
    return [f"{sign} If it is not, undo this import and repeat it with --source {shared}"]


def keep_apart(record: Import) -> list[str]:
    """Move its matches to its source's series, if that is not the main one, and say so."""
    if not (record.is_apart and record.stored):
        return []
    record.save()
    group_copies.sort_matches(record.first_at, record.last_at)
    return [f'Its posts are counted apart, as the source "{record.source}", with its own baseline.']


def _rate(first: object, last: object) -> list[float]:
    main = list(KeywordGroup.objects.watched().values_list("id", flat=True))
    posts, found = bulk.read(
        f"""
        SELECT count(*), (
            SELECT count(*) FROM detection_match
            WHERE group_id = ANY(%(groups)s::bigint[]) AND area_id = ANY(%(areas)s::bigint[])
                AND created_at BETWEEN %(first)s AND %(last)s
        )
        FROM detection_post
        WHERE created_at BETWEEN %(first)s AND %(last)s AND NOT is_retweet AND {IN_SOURCE}
        """,
        matches.key_ranges()
        | members(MAIN_SOURCE)
        | {"groups": main, "first": first, "last": last},
        {"posts": pl.Int64, "found": pl.Int64},
    ).row(0)
    return [found / posts] if posts else []
