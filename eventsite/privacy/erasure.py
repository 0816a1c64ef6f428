"""Erasing a post or an author from everything that was made from it."""

import re
import unicodedata
from datetime import date, datetime
from functools import reduce
from operator import or_

import polars as pl
from django.db import transaction
from django.db.models import Q

from detection.core import fingerprints, identity
from detection.core.errors import UserError
from detection.models import Day, Event, Post, Stage
from detection.models.day import local_days, span
from detection.models.erasure import Erasure, RemovedPost, first_kept_day
from detection.pipelines.db import bulk
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.posts import barring, rejected_files, removal
from detection.pipelines.topics import updating
from detection.sources.networks.bluesky import post_uri
from detection.sources.tables.times import INSTANT
from summaries.models import Story, Summary
from summaries.pipelines import outdated
from summaries.pipelines.locks import SUMMARIES

_X_LINK = re.compile(r"https?://(?:\w+\.)?(?:x|twitter)\.com/.*/status/([0-9]+)")
_BLUESKY_LINK = re.compile(r"https://bsky\.app/profile/([^/]+)/post/(\w+)")
_HOLDING_KEYS = ("detection_topicpost", "detection_correction")


def find_post(name: str, *, at: datetime | None = None, containing: str = "") -> pl.DataFrame:
    """Return the stored post with this id or link, in each wording that it has."""
    shown = _shown_id(name)
    posts = Post.objects.filter(external_id=shown, text__contains=containing)
    found = removal.found(posts.filter(created_at=at) if at else posts)
    distinct = found.select("author", fingerprints.opening(pl.col("text"))).unique()
    if len(distinct) > 1 and not _is_unique(shown):
        times = ", ".join(f"{time:%Y-%m-%dT%H:%M:%SZ}" for time in found["created_at"].sort()[:5])
        raise UserError(
            f"{len(found):,} posts have the id {name} (at {times}); "
            "choose one with --at or --containing"
        )
    return found


def author_named(name: str) -> list[int]:
    """Return the hashes that this author may be stored under."""
    names = pl.Series([unicodedata.normalize("NFC", name.strip())])
    return fingerprints.spellings(names, barring.hashing_key())["author"].to_list()


def author_of(post: pl.DataFrame) -> list[int]:
    if post["author"].count() == 0:
        raise UserError("that post was stored without an author" if len(post) else "no such post")
    return post["author"].drop_nulls().unique().to_list()


def erase_post(
    name: str, *, at: datetime | None = None, containing: str = "", is_trial: bool = False
) -> pl.DataFrame:
    """Erase a post, which need not be stored yet, and return all that went with it."""
    with locked(Lock.POSTS):
        posts, shown = find_post(name, at=at, containing=containing), _shown_id(name)
        # An id that others may share bars nothing by itself. This only notes that it was asked for.
        asked = barring.digests([f"asked for {shown}"])
        is_known = _is_unique(shown) or barring.is_barred(Erasure.Kind.FINGERPRINT, asked).item()
        if posts.is_empty() and (at or containing or not is_known):
            raise UserError(f"{name}: no such post")
        barring.bar(Erasure.Kind.FINGERPRINT, asked)
        barring.bar_ids(pl.Series([shown]))
        if posts.is_empty() and not is_trial:
            rejected_files.drop_erased()
        return _erase_now(posts, [], is_trial)


def erase_author(hashes: list[int], *, is_trial: bool = False) -> pl.DataFrame:
    with locked(Lock.POSTS):
        return _erase_now(removal.found(Post.objects.filter(author__in=hashes)), hashes, is_trial)


def clear_traces(*, is_thorough: bool) -> None:
    """Take removed posts out of topics and corrections, and have their summaries made again."""
    first = date.min if is_thorough else Day.objects.first_recent()
    removed = bulk.read(
        """
        SELECT id, created_at, post_id FROM detection_removedpost
        WHERE post_id IS NOT NULL AND created_at >= %(start)s
        """,
        {"start": span(first, first)[0]},
        {"id": pl.Int64, "created_at": INSTANT, "post_id": pl.Int64},
    )
    if removed.is_empty():
        return
    rows = {"rows": bulk.array(removed["id"])}
    with locked(Lock.TOPICS):
        updating.forget(removed)
        bulk.execute(_DELETE_TIMELINES, rows | {"first_kept_day": first_kept_day()})
        for table in _HOLDING_KEYS:
            bulk.execute(_DELETE_BY_KEY.format(table=table), rows)
    outdated.mark_stale(local_days(removed["created_at"]).unique())
    RemovedPost.objects.filter(id__in=removed["id"].to_list()).update(post_id=None)


def clear_withdrawn() -> None:
    """After detection: nothing is made again for an event that no longer stands, so clear it."""
    removed = dict(RemovedPost.objects.filter(post_id=None).values_list("id", "created_at"))
    if not removed or Stage.finders().exclude(error=""):
        return
    days = local_days(pl.Series(list(removed.values()), dtype=INSTANT)).unique()
    on_those_days = reduce(or_, (Q(start__lte=day, end__gte=day) for day in days))
    withdrawn = Event.objects.filter(on_those_days, standing=Event.Standing.WITHDRAWN)
    with locked(SUMMARIES):
        Summary.objects.filter(event__in=withdrawn).delete()
        for story in Story.objects.filter(on_those_days, lead=None):
            # A merged story's events have gone to its successor.
            events = Event.objects.filter(in_story__story=story.merged_into_id or story.id)
            story.title = str(events.strongest_first().first() or "")
            story.save(update_fields=["title"])
        RemovedPost.objects.filter(id__in=removed).delete()


def _erase_now(posts: pl.DataFrame, authors: list[int], is_trial: bool) -> pl.DataFrame:
    """Unlike a network's delete, this leaves no old day waiting. A trial is rolled back."""
    posts = removal.erase(posts, authors=authors, keeps_files=is_trial)
    Day.objects.mark_stale(local_days(posts["created_at"]).unique())
    transaction.set_rollback(is_trial)
    return posts


def _is_unique(shown_id: str) -> bool:
    return bool(pl.select(identity.is_unique(pl.lit(shown_id))).item())


def _shown_id(name: str) -> str:
    name = name.strip()
    if link := _X_LINK.match(name):
        name = link[1]
    elif link := _BLUESKY_LINK.match(name):
        if not link[1].startswith("did:"):
            raise UserError("a Bluesky post is stored by its author's DID; put that for the handle")
        name = post_uri(*link.groups())
    return str(barring.shown_ids([name])[0])


_DELETE_TIMELINES = """
    DELETE FROM summaries_timeline WHERE event_id IN (
        SELECT event.id FROM detection_removedpost r
        JOIN detection_topicpost USING (created_at, post_id)
        JOIN detection_topic topic ON topic.id = topic_id
        JOIN detection_event event ON event.id = topic.event_id
        WHERE r.id = ANY(%(rows)s::bigint[]) AND event.start >= %(first_kept_day)s
    )
"""
_DELETE_BY_KEY = """
    DELETE FROM {table} t USING detection_removedpost r
    WHERE r.id = ANY(%(rows)s::bigint[]) AND (t.created_at, t.post_id) = (r.created_at, r.post_id)
"""
