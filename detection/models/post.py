"""Posts, as they arrived."""

from collections.abc import Iterable
from datetime import date, datetime

from django.contrib.postgres.indexes import HashIndex
from django.db import models
from django.db.models import Q
from django.db.models.expressions import RawSQL

from detection.core.geo.precision import PlacedBy, Precision
from detection.core.identity import BLUESKY_PREFIX
from detection.models.day import span

PostKey = tuple[datetime, int]
# The posts that a network may tell us to delete. Only these pay for indexes to find them by.
FOLLOWED = Q(source__isnull=False) | Q(external_id__startswith=BLUESKY_PREFIX)
# Retweets, and quotes such as "So true RT @ann: ...". They go when the post that they copy does.
QUOTING = Q(is_retweet=True) | Q(text__contains="T @")


def post_keys(stored: Iterable[tuple[str, int]]) -> list[PostKey]:
    """Return the keys that were stored in JSON, each as `[time, id]`."""
    return [(datetime.fromisoformat(time), post_id) for time, post_id in stored]


class PostQuerySet(models.QuerySet["Post"]):
    def on_days(self, first: date, last: date) -> "PostQuerySet":
        start, stop = span(first, last)
        return self.filter(created_at__gte=start, created_at__lt=stop)

    def by_key(self, keys: Iterable[PostKey]) -> dict[PostKey, "Post"]:
        wanted = list(set(keys))
        # With one list of times and another of ids, the index would be tried for every pair.
        is_wanted = RawSQL(
            "(created_at, id) IN (SELECT * FROM unnest(%s::timestamptz[], %s::bigint[]))",
            ([created_at for created_at, _ in wanted], [post_id for _, post_id in wanted]),
            output_field=models.BooleanField(),
        )
        posts = self.filter(is_wanted) if wanted else self.none()
        return {(post.created_at, post.id): post for post in posts}


class Post(models.Model):
    """Partitioned by month. Time leads the key, so look a post up by both key parts."""

    pk = models.CompositePrimaryKey("created_at", "id")
    created_at = models.DateTimeField()
    id = models.BigIntegerField(help_text="A hash of the source's id, the time and the text.")
    author = models.BigIntegerField(null=True, help_text="A keyed hash.")
    lon = models.FloatField(null=True)
    lat = models.FloatField(null=True)
    is_retweet = models.BooleanField()
    precision = models.TextField(null=True, choices=[(p.value, p.value) for p in Precision])
    placed_by = models.TextField(null=True, choices=[(p.value, p.value) for p in PlacedBy])
    external_id = models.TextField()
    place = models.TextField(null=True)
    lang = models.TextField(null=True)
    text = models.TextField()
    source = models.ForeignKey(
        "Source",
        models.DO_NOTHING,
        null=True,
        db_constraint=False,
        db_index=False,
        help_text="Null for a post from a file.",
    )
    import_id = models.IntegerField(null=True, help_text="The `Import` whose undoing removes it.")

    objects = PostQuerySet.as_manager()

    class Meta:
        indexes = [
            HashIndex(fields=["external_id"], condition=FOLLOWED, name="followed_post"),
            models.Index(fields=["author"], condition=FOLLOWED, name="followed_author"),
            models.Index(fields=["created_at"], condition=QUOTING, name="quoting_post"),
        ]
