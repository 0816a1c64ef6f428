"""Keeping each day's mentions true to its posts and watched articles."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import polars as pl
from django.utils import timezone
from xxhash import xxh3_64_hexdigest

from detection.core import keywords
from detection.core.identity import stable_hash
from detection.core.outbreaks import mentions
from detection.models import DiseaseMention, KeywordGroup, MentionDay
from detection.models.day import local_days, span
from detection.models.erasure import first_kept_day
from detection.pipelines.db import bulk
from detection.pipelines.db.pieces import Work, shared_out
from detection.pipelines.keywords import group_copies, matches
from detection.pipelines.places import region
from detection.pipelines.review.trusted_sources import by_author, outlet_of
from detection.sources.tables.times import INSTANT

_TEXTS_AT_ONCE = 40_000
# What an article is about shows in its title and first lines.
OPENING_CHARACTERS = 300
_COLUMNS = [
    field.attname for field in DiseaseMention._meta.fields if field.name not in ("id", "event")
]
_POSTS: bulk.Schema = {
    **{"group_id": pl.Int64, "created_at": INSTANT, "post_id": pl.Int64},
    **{"author": pl.Int64, "text": pl.String},
}
_ARTICLES: bulk.Schema = {
    **{"created_at": INSTANT, "article_id": pl.Int64, "url": pl.String, "text": pl.String}
}
_MATCHES = """
    FROM detection_match m WHERE group_id = ANY(%(groups)s::bigint[])
        AND area_id = ANY(%(areas)s::bigint[]) AND kept AND m.created_at >= %(start)s
"""


def update_mentions(groups: list[KeywordGroup]) -> bool:
    """Read again each day whose texts have changed. Return whether a day has lost them all."""
    days = _digests(groups)
    kept = MentionDay.objects.filter(day__gte=first_kept_day())
    stored = dict(kept.values_list("day", "digest"))
    gone = stored.keys() - days.keys()
    changed = sorted(day for day, (digest, _) in days.items() if stored.get(day) != digest)
    for model in (DiseaseMention, MentionDay):
        model.objects.filter(day__in=[*gone, *changed]).delete()
    if changed:
        reading = _Reading(region.Stored.load(), {group.id: group.aliases for group in groups})
        texts = (_texts(groups, first, last) for first, last in _stretches(changed, days))
        for found in shared_out(reading, texts):
            bulk.write(DiseaseMention, found)
    MentionDay.objects.bulk_create(MentionDay(day, days[day][0]) for day in changed)
    return bool(gone)


def forget_posts_before(day: date) -> None:
    """Leave nothing that leads to a purged post or its author, but for a trusted account.

    The rows stay, numbered afresh, so that an outbreak that goes on is not taken for a new one.
    """
    bulk.execute(
        """
        UPDATE detection_diseasemention m SET post_id = NULL, wording = %(base)s + old.wording,
            source = CASE WHEN m.source = ANY(%(trusted)s::bigint[]) THEN m.source
                ELSE %(base)s + old.source END
        FROM (
            SELECT id, dense_rank() OVER (ORDER BY source) AS source,
                dense_rank() OVER (ORDER BY wording) AS wording
            FROM detection_diseasemention WHERE day < %(day)s AND post_id IS NOT NULL
        ) AS old WHERE m.id = old.id
        """,
        {"day": day, "base": day.toordinal() << 32, "trusted": list(by_author())},
    )


def _digests(groups: list[KeywordGroup]) -> dict[date, tuple[str, int]]:
    """Return, for each day that may have mentions, a digest and a number of its texts."""
    if not groups:
        return {}
    zone, places = timezone.get_default_timezone_name(), region.Stored.load()
    forms = [(group.id, group.aliases) for group in groups]
    edition = mentions.VERSION, keywords.VERSION, zone, forms, places.followed, places.own_edition
    sums = bulk.read(
        f"""
        SELECT (created_at AT TIME ZONE %(zone)s)::date, count(*),
            sum(hashint8(post_id # group_id)) {_MATCHES} GROUP BY 1
        UNION ALL
        SELECT (published_at AT TIME ZONE %(zone)s)::date, count(*), sum(hashint8(id))
        FROM summaries_article WHERE watched_by <> '{{}}' AND published_at >= %(start)s GROUP BY 1
        """,
        _selecting(groups, first_kept_day(), first_kept_day()) | {"zone": zone},
        {"day": pl.Date, "texts": pl.Int64, "sum": pl.Int64},
    )
    read_as = xxh3_64_hexdigest(repr(edition).encode())
    totals = sums.group_by("day").sum().rows()
    return {day: (f"{read_as} {texts} {total}", texts) for day, texts, total in totals}


def _stretches(
    changed: list[date], days: dict[date, tuple[str, int]]
) -> Iterator[tuple[date, date]]:
    """Yield the first and last of each run of changed days that is small enough to read at once."""
    runs, run, texts, wanted = defaultdict(list), 0, 0, set(changed)
    for day, (_, count) in sorted(days.items()):
        if day not in wanted or texts > _TEXTS_AT_ONCE:
            run, texts = run + 1, 0
        if day in wanted:
            runs[run].append(day)
            texts += count
    return ((each[0], each[-1]) for each in runs.values())


@dataclass(frozen=True)
class _Reading(Work[pl.DataFrame, pl.DataFrame]):
    """From some days' texts to the rows of their mentions."""

    places: region.Stored
    aliases: dict[int, list[str]]

    def __call__(self, item: pl.DataFrame) -> pl.DataFrame:
        if item.is_empty():
            return item
        found = mentions.read_mentions(item, self.places.scope().geotagger, self.aliases)
        if found.is_empty():
            return found
        return found.with_columns(source=pl.coalesce("author", "post_id"))[_COLUMNS]


def _texts(groups: list[KeywordGroup], first: date, last: date) -> pl.DataFrame:
    chosen = _selecting(groups, first, last)
    texts = pl.concat([_posts(groups, chosen), _articles(groups, chosen)], how="diagonal")
    return texts.with_columns(day=local_days(texts["created_at"])).sort("created_at", "text")


def _posts(groups: list[KeywordGroup], chosen: dict[str, object]) -> pl.DataFrame:
    posts = bulk.read(
        f"""
        SELECT group_id, created_at, post_id, author, (
            SELECT text FROM detection_post WHERE (created_at, id) = (m.created_at, m.post_id)
                AND created_at >= %(start)s AND created_at < %(stop)s LIMIT 1
        ) {_MATCHES} AND m.created_at < %(stop)s
        """,
        chosen,
        _POSTS,
    )
    originals = group_copies.originals([group.id for group in groups])
    return posts.drop_nulls("text").with_columns(pl.col("group_id").replace(originals))


def _articles(groups: list[KeywordGroup], chosen: dict[str, object]) -> pl.DataFrame:
    articles = bulk.read(
        f"""
        SELECT published_at, id, url, title || E'\\n' || left(summary, {OPENING_CHARACTERS})
        FROM summaries_article
        WHERE watched_by <> '{{}}' AND published_at >= %(start)s AND published_at < %(stop)s
        """,
        chosen,
        _ARTICLES,
    ).with_columns(outlet=outlet_of(pl.col("url")), group_id=pl.lit(None, pl.Int64))
    if len(articles):
        found = keywords.matcher_of({g.id: g.aliases for g in groups}).match(articles["text"])
        articles = articles[found["row"]].with_columns(found["group_id"])
    return articles.with_columns(author=stable_hash(articles, pl.col("outlet")))


def _selecting(groups: list[KeywordGroup], first: date, last: date) -> dict[str, object]:
    """All sources are read together."""
    start, stop = span(first, last)
    return {
        **matches.key_ranges(),
        "groups": group_copies.of([group.id for group in groups]),
        "start": start,
        "stop": stop,
    }
