"""Erasing a post or an author from everything that was made from it."""

import re
import unicodedata
from datetime import date, datetime
from functools import reduce
from operator import or_

import polars as pl
from django.db.models import F, Func, Q, TextField, Value
from django.db.models.functions import Left

from detection.core import identity
from detection.core.errors import UserError
from detection.models import Day, Event, Post, Stage
from detection.models.correction import Example
from detection.models.day import local_days, span
from detection.models.erasure import Erasure, RemovedPost, first_kept_day
from detection.pipelines.db import bulk
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.posts import removal
from detection.pipelines.topics import updating
from detection.sources.networks.bluesky import post_uri
from detection.sources.tables.times import INSTANT
from eventsite.privacy import rejected_files
from summaries.models import Story, Summary
from summaries.pipelines import outdated
from summaries.pipelines.locks import SUMMARIES

# A retweet is cut at 140 characters, of which "RT @name: " takes up to 21.
_RETWEETED_CHARACTERS = 100
_X_LINK = re.compile(r"https?://(?:\w+\.)?(?:x|twitter)\.com/.*/status/([0-9]+)")
_BLUESKY_LINK = re.compile(r"https://bsky\.app/profile/([^/]+)/post/(\w+)")
_HOLDING_KEYS = ("detection_topicpost", "detection_correction")


def find_post(name: str, *, at: datetime | None = None, containing: str = "") -> pl.DataFrame:
    """Return the stored post with this id or link, in each wording that it has."""
    shown = _shown_id(name)
    posts = Post.objects.filter(external_id=shown, text__contains=containing)
    found = removal.found(posts.filter(created_at=at) if at else posts)
    if len(found) > 1 and not identity.is_unique(shown):
        times = ", ".join(f"{time:%Y-%m-%dT%H:%M:%SZ}" for time in found["created_at"].sort()[:5])
        raise UserError(
            f"{len(found):,} posts have the id {name} (at {times}); "
            "choose one with --at or --containing"
        )
    return found


def author_named(name: str) -> int:
    return int(removal.digests([unicodedata.normalize("NFC", name.strip())])[0])


def author_of(post: pl.DataFrame) -> int:
    if post["author"].count() == 0:
        raise UserError("that post was stored without an author" if len(post) else "no such post")
    return int(post["author"].drop_nulls()[0])


def find_author(author: int) -> pl.DataFrame:
    return removal.found(Post.objects.filter(author=author))


def erase_post(name: str, *, at: datetime | None = None, containing: str = "") -> int:
    """Erase it and its retweets, and return how many that is. It need not be stored yet."""
    with locked(Lock.POSTS):
        posts = find_post(name, at=at, containing=containing)
        if posts.is_empty() and (at or containing or not identity.is_unique(_shown_id(name))):
            raise UserError(f"{name}: no such post")
        removal.bar_ids(pl.Series([_shown_id(name)]))
        return _erase(posts)


def erase_author(author: int) -> int:
    with locked(Lock.POSTS):
        removal.bar(Erasure.Kind.AUTHOR, pl.Series([author]))
        return _erase(find_author(author))


def with_retweets(posts: pl.DataFrame) -> pl.DataFrame:
    """Add the later retweets that copy these posts' words."""
    if posts.is_empty():
        return posts
    copied = Func(
        F("text"),
        Value(r"^'?RT @\w+: "),
        Value(""),
        function="regexp_replace",
        output_field=TextField(),
    )
    retweets = (
        Post.objects.filter(is_retweet=True, created_at__gte=posts["created_at"].min())
        .alias(copied=Left(copied, _RETWEETED_CHARACTERS))
        .filter(copied__in=posts["text"].str.head(_RETWEETED_CHARACTERS).unique().to_list())
    )
    return pl.concat([posts, removal.found(retweets)]).unique("id")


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
    if not removed or Stage.objects.filter(name__in=Stage.FINDERS).exclude(error=""):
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


def _erase(posts: pl.DataFrame) -> int:
    posts = with_retweets(posts)
    removal.erase(posts)
    Day.objects.mark_stale(local_days(posts["created_at"]).unique())
    Example.objects.filter(text__in=posts["text"].to_list()).delete()
    rejected_files.drop_erased(posts["text"].to_list())
    return len(posts)


def _shown_id(name: str) -> str:
    name = name.strip()
    if link := _X_LINK.match(name):
        name = link[1]
    elif link := _BLUESKY_LINK.match(name):
        if not link[1].startswith("did:"):
            raise UserError("a Bluesky post is stored by its author's DID; put that for the handle")
        name = post_uri(*link.groups())
    return str(removal.shown_ids([name])[0])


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
