"""Topics: clusters of posts that no keyword foresaw."""

from django.db import models


class Topic(models.Model):
    event = models.OneToOneField("Event", models.PROTECT, null=True)


class TopicPost(models.Model):
    pk = models.CompositePrimaryKey("topic", "created_at", "post_id")
    topic = models.ForeignKey(Topic, models.DO_NOTHING, db_constraint=False, db_index=False)
    created_at = models.DateTimeField()
    post_id = models.BigIntegerField()
    author = models.BigIntegerField(null=True)
