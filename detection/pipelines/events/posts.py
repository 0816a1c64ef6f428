"""The posts behind an event, a series or a cluster: selecting, sampling and reading them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import reduce
from operator import or_
from typing import Any

import polars as pl
from django.db import connection, transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery, Value

from detection.core.alarms import severity
from detection.core.text.stems import holds_all
from detection.models import Area, DiseaseMention, Event, KeywordGroup, Match, Post, TopicPost
from detection.models.day import span
from detection.models.erasure import RemovedPost
from detection.models.topic import ClusterPost
from detection.pipelines.db import bulk
from detection.pipelines.keywords import matches
from detection.pipelines.posts import post_store

PostRows = QuerySet[Any, dict[str, Any]]
_SEARCHED_AT_A_TIME = 5_000
_ALL = 2**62


@dataclass(frozen=True)
class PostSet:
    """Stored posts from `start` to before `stop`. A post that was removed is never among them."""

    members: QuerySet[Any]  # Each has `created_at`, `post_id` and whether the filter `kept` it.
    start: datetime
    stop: datetime
    one_in: int = 1

    @classmethod
    def of_event(
        cls, event: Event, first: date | None = None, last: date | None = None
    ) -> "PostSet":
        """Those of its own days, unless others are given."""
        days = first or event.start, last or event.end
        if event.is_outbreak:
            return cls._unremoved(
                DiseaseMention.objects.filter(event=event, post_id__isnull=False), *days
            )
        if event.is_topic or event.is_official:  # The second has no topic, and so no posts.
            return cls._unremoved(TopicPost.objects.filter(topic__event=event), *days)
        return cls.of_series(event.keyword_group.id, event.area, *days, event.neighbour_ids)

    @classmethod
    def of_series(
        cls, group_id: int, area: Area, first: date, last: date, neighbour_ids: Sequence[int] = ()
    ) -> "PostSet":
        areas = member_area_ids(area, neighbour_ids)
        return cls(Match.objects.filter(group=group_id, area__in=areas), *span(first, last))

    @classmethod
    def of_all_series(cls, source: str, first: date, last: date) -> "PostSet":
        """A post comes once for each group that it matches."""
        groups = KeywordGroup.with_copies.watched().filter(source=source)
        members = Match.objects.filter(
            group__in=list(groups.values_list("id", flat=True)),
            area__in=matches.key_ranges()["areas"],
        )
        return cls(members, *span(first, last))

    @classmethod
    def of_cluster(cls, cluster: int, first: date, last: date) -> "PostSet":
        return cls._unremoved(ClusterPost.objects.filter(cluster=cluster), first, last)

    @classmethod
    def _unremoved(cls, members: QuerySet[Any], first: date, last: date) -> "PostSet":
        """A match goes at once with its post, but these rows wait for the next cycle."""
        is_removed = Exists(RemovedPost.objects.filter(post_id=OuterRef("post_id")))
        return cls(members.filter(~is_removed).annotate(kept=Value(True)), *span(first, last))

    def sample(self, about: int, *, of: float) -> "PostSet":
        """Have `read` give about so many, the same in any installation, of roughly `of` posts."""
        return replace(self, one_in=post_store.sampling(of, about))

    def on_days(self, days: Sequence[date]) -> "PostSet":
        spans = (span(day, day) for day in days)
        within = reduce(or_, (Q(created_at__gte=a, created_at__lt=b) for a, b in spans))
        return replace(self, members=self.members.filter(within))

    def keys(self) -> QuerySet[Any]:
        """Return `created_at` and `post_id` of all the posts that count, sampled or not."""
        return self.members.filter(kept=True, **self._days).values_list("created_at", "post_id")

    def read(self, *columns: str) -> pl.DataFrame:
        """Return these columns of the posts that count, or of their sample, oldest first.

        Posts of the same second are in the order of their text.
        """
        return post_store.read_among(self.keys(), (self.start, self.stop), columns, self.one_in)

    def times(self) -> pl.Series:
        """Return when each post that counts was made, without reading any."""
        query = self.keys().values_list("created_at").query.sql_with_params()
        return bulk.read(*query, {"created_at": post_store.SCHEMA["created_at"]}).to_series()

    def tally(self) -> tuple[int, int]:
        """Return how many posts count, and how many more the filter dropped."""
        by_kept = self.members.filter(**self._days).values_list("kept").annotate(Count("post_id"))
        posts = dict(by_kept.order_by())
        return posts.get(True, 0), posts.get(False, 0)

    def holds(self, ids: pl.Series) -> pl.Series:
        """Return whether each of these posts is among those that count."""
        inner, params = self.keys().values_list("post_id").query.sql_with_params()
        query = f"SELECT * FROM ({inner}) AS own (id) WHERE id = ANY(%s::bigint[])"
        held = bulk.read(query, [*params, bulk.array(ids)], {"id": pl.Int64})
        return ids.is_in(held["id"].implode())

    def rows(self) -> PostRows:
        """Return `created_at`, `post_id`, `kept`, `text` and `external_id`, oldest first.

        This is for paging, and includes the posts that the filter dropped.
        """
        key = {"created_at": OuterRef("created_at"), "id": OuterRef("post_id")}
        post = Post.objects.filter(**key, **self._days)
        rows: PostRows = (
            self.members.filter(**self._days)
            .annotate(**{name: Subquery(post.values(name)) for name in ("text", "external_id")})
            .order_by("created_at", "post_id")
            .values("created_at", "post_id", "kept", "text", "external_id")
        )
        return rows

    @property
    def _days(self) -> dict[str, datetime]:
        return {"created_at__gte": self.start, "created_at__lt": self.stop}


def ids_holding(posts: PostRows, words: Sequence[str], limit: int) -> list[int]:
    """Return the ids of the first of these posts that hold every word, spelt as keywords may be.

    Text has no index. Under a limit PostgreSQL sorts before it reads a text, so few texts are
    read after the last that is wanted.
    """
    inner, params = posts.values("post_id", "text")[:_ALL].query.sql_with_params()
    found: list[int] = []
    with transaction.atomic(), connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT post_id, text FROM ({inner}) posts", params)
        while len(found) < limit and (rows := cursor.fetchmany(_SEARCHED_AT_A_TIME)):
            ids, texts = map(pl.Series, zip(*rows, strict=True))
            found.extend(ids.filter(holds_all(texts, words)))
    return found[:limit]


def member_area_ids(area: Area, neighbour_ids: Sequence[int] = ()) -> list[int]:
    """Return the areas whose matches count in this one's series, or in its cluster."""
    if area.is_everywhere:
        return list(Area.objects.current().values_list("id", flat=True))
    return [area.id, *neighbour_ids]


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
