"""From mentions to stored events."""

from dataclasses import asdict
from datetime import date, datetime
from functools import cache, reduce
from operator import xor
from typing import Any

import polars as pl
from xxhash import xxh3_64_hexdigest

from detection.core.method import Method
from detection.core.outbreaks import episodes, figures
from detection.core.outbreaks.episodes import Episode
from detection.models import Area, Event, KeywordGroup, MentionDay, TrustedSource
from detection.models.day import local_day
from detection.models.erasure import first_kept_day
from detection.pipelines.db import bulk
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.events.reconcile import reconcile_outbreaks
from detection.pipelines.keywords import keyword_groups
from detection.pipelines.places import place_areas
from detection.pipelines.review import trusted_sources
from detection.sources.tables.times import INSTANT
from summaries.models import Article
from summaries.pipelines.outbreaks.mention_store import update_mentions

_SCHEMA: bulk.Schema = {
    **dict.fromkeys(("id", "group_id", "post_id", "article_id", "source", "wording"), pl.Int64),
    **dict.fromkeys(("event_id", "cases", "deaths"), pl.Int64),
    **dict.fromkeys(("outlet", "country", "site", "region", "town"), pl.String),
    **{"day": pl.Date, "created_at": INSTANT},
    **dict.fromkeys(("is_report", "is_firm", "is_background"), pl.Boolean),
}


def watch_outbreaks(method: Method, *, now: datetime) -> None:
    """Bring outbreaks up to date. The papers have none, so under `paper` there are none."""
    with locked(Lock.POSTS):
        if method.is_best and Article.objects.watched().exists():
            keyword_groups.watched_groups()  # News may come before any post has brought them.
        diseases = KeywordGroup.objects.diseases().order_by("id")
        has_lost_days = update_mentions(list(diseases) if method.is_best else [])
        trusted = list(TrustedSource.objects.order_by("id").values_list())
        digest = xxh3_64_hexdigest(repr(trusted).encode())
        is_changed = MentionDay.objects.exclude(judged_with=digest).update(judged_with=digest)
        unfinished = Event.objects.outbreaks().filter(is_provisional=True, end__lt=local_day(now))
        if has_lost_days or is_changed or unfinished.exists():
            _judge(method, now)


def _judge(method: Method, now: datetime) -> None:
    stored = bulk.read(f"SELECT {', '.join(_SCHEMA)} FROM detection_diseasemention", [], _SCHEMA)
    found = list(episodes.find_episodes(trusted_sources.with_trust(stored)))
    found = _unpurged(found)
    kinds = dict(TrustedSource.objects.values_list("id", "kind"))
    area_of = cache(_area)
    events = [_event(each, area_of(each.site), kinds) for each in found]
    for event in events:
        event.settings, event.is_provisional = asdict(method), event.end == local_day(now)
    reconcile_outbreaks(events, now=now)
    due = {m.id: event.id for each, event in zip(found, events, strict=True) for m in each.mentions}
    moved = stored.filter(pl.col("day") >= first_kept_day()).with_columns(
        due=pl.col("id").replace_strict(due, default=0, return_dtype=pl.Int64)
    )
    moved = moved.filter(pl.col("due") != pl.col("event_id").fill_null(0))
    bulk.execute(
        """
        UPDATE detection_diseasemention m SET event_id = nullif(due.event, 0)
        FROM unnest(%(ids)s::bigint[], %(events)s::bigint[]) AS due (id, event) WHERE m.id = due.id
        """,
        {"ids": bulk.array(moved["id"]), "events": bulk.array(moved["due"])},
    )


def _unpurged(found: list[Episode]) -> list[Episode]:
    """Leave out the episodes that lie wholly in purged days, whose events are final."""
    first = first_kept_day()
    return [each for each in found if max(m.day for m in each.mentions) >= first]


def _area(site: str) -> Area:
    if area := Area.objects.filter(place=site, area_set=None).defer("shape").first():
        return area
    place_id = place_areas.place_called(site)
    return Area.objects.everywhere() if place_id is None else place_areas.area_of(place_id)


def _event(episode: Episode, area: Area, kinds: dict[int, str]) -> Event:
    mentions = sorted(episode.mentions, key=lambda each: (each.created_at, each.wording))
    posts = [each for each in mentions if each.article_id is None]
    daily = episode.tallies
    start, end = min(daily), max(daily)
    reports = [each for each in mentions if each.is_report] or mentions
    return Event(
        standing=Event.Standing.EVENT,
        group_id=mentions[0].group_id,
        area=area,
        start=start,
        end=end,
        risen_days=list(daily),
        post_count=len(posts),
        author_count=len({each.source for each in posts}) or None,
        voice_count=sum(each.voices for each in daily.values()),
        expected_count=episode.usual * ((end - start).days + 1),
        severity=episodes.severity(daily.values(), is_background=episode.is_background),
        post_digest=reduce(xor, (each.post_id or each.article_id or 0 for each in mentions)),
        outbreak={
            "place": episode.place,
            "site": episode.settled_site,
            "is_background": episode.is_background,
            "tallies": {day.isoformat(): list(tally) for day, tally in daily.items()},
            "heard_by": _heard_by(reports, kinds),
            "first": _key(reports[0]),
            **{kind: _rising(mentions, kind) for kind in figures.KINDS},
        },
    )


def _heard_by(reports: list[episodes.Mention], kinds: dict[int, str]) -> dict[str, str]:
    """Return the day on which the public, the news and an official source each first had it."""
    days: dict[str, str] = {}
    for each in reports:
        kind = kinds.get(each.trusted_id or 0, "news" if each.article_id else "public")
        days.setdefault(kind, each.day.isoformat())
    return days


def _rising(mentions: list[episodes.Mention], kind: str) -> list[dict[str, Any]]:
    """Return each figure that was higher than all before it.

    Once a trusted source or an article has given one, the public's no longer count.
    """
    highest: dict[date, dict[str, Any]] = {}
    best = False, 0
    for each in mentions:
        count = getattr(each, kind)
        if count and (rank := (bool(each.trusted_id or each.article_id), count)) > best:
            best, highest[each.day] = rank, _key(each) | {"count": count}
    return list(highest.values())


def _key(mention: episodes.Mention) -> dict[str, Any]:
    """A text is held by its key alone, so that it goes when its post or article does."""
    return {
        "at": mention.created_at.isoformat(),
        "post": mention.post_id,
        "article": mention.article_id,
        "trusted": mention.trusted_id,
    }
