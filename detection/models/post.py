"""Posts, as they arrived."""

from collections.abc import Iterable
from datetime import datetime

from django.db import models

from detection.core.places import PlacedBy, Precision

PostKey = tuple[datetime, int]


class PostQuerySet(models.QuerySet["Post"]):
    def by_key(self, keys: Iterable[PostKey]) -> dict[PostKey, "Post"]:
        wanted = list(keys)
        posts = self.filter(
            created_at__in={created_at for created_at, _ in wanted},
            id__in={post_id for _, post_id in wanted},
        )
        return {(post.created_at, post.id): post for post in posts}


class Post(models.Model):
    """Partitioned by month. Time leads the only index, so look a post up by both key parts."""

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

    objects = PostQuerySet.as_manager()
