"""Clusters of posts, and the topics that are their spells of unusual activity."""

from django.db import models


class Topic(models.Model):
    """What an event of kind `topic` has besides. It outlasts any cluster."""

    event = models.OneToOneField("Event", models.PROTECT, null=True)
    features = models.JSONField(default=dict, help_text="The fields of `Features`.")
    hours = models.JSONField(default=list, help_text="`[Unix time, posts]` of each hour with any.")
    baseline_days = models.IntegerField(default=0, help_text="How many it was compared with.")


class TopicPost(models.Model):
    """The posts of a topic's event, without retweets."""

    pk = models.CompositePrimaryKey("topic", "created_at", "post_id")
    topic = models.ForeignKey(Topic, models.DO_NOTHING, db_constraint=False, db_index=False)
    created_at = models.DateTimeField()
    post_id = models.BigIntegerField()
    author = models.BigIntegerField(null=True)


class Clustering(models.Model):
    """The only row: where online clustering has got to."""

    state = models.BinaryField(null=True)
    clustered_with = models.JSONField(default=dict, help_text="A change clusters all again.")
    judged_with = models.JSONField(default=dict, help_text="A change judges all again.")

    @classmethod
    def load(cls) -> "Clustering":
        return cls.objects.defer("state").get_or_create(pk=1)[0]


class Cluster(models.Model):
    id = models.BigIntegerField(primary_key=True)
    size = models.IntegerField()
    signature = models.BinaryField(
        help_text="`TermCounts` of its commonest terms, in `size` posts."
    )


class ClusterPost(models.Model):
    """Every post that was clustered. Cluster 0 is none."""

    pk = models.CompositePrimaryKey("created_at", "post_id")
    created_at = models.DateTimeField()
    post_id = models.BigIntegerField()
    cluster = models.BigIntegerField()
    wording = models.BigIntegerField(null=True, help_text="Shared by copies. Null for a retweet.")

    class Meta:
        indexes = [
            models.Index(
                fields=["cluster", "created_at"],
                condition=models.Q(cluster__gt=0),
                name="posts_of_a_cluster",
            )
        ]


class ClusterRise(models.Model):
    """A day on which a cluster had at least twice the posts expected."""

    pk = models.CompositePrimaryKey("day", "cluster")
    day = models.DateField()
    cluster = models.BigIntegerField()
    voices = models.IntegerField(help_text="Its posts that day, with copies counted once.")
    usual_share = models.FloatField()
    baseline_days = models.IntegerField()


class ClusteredHour(models.Model):
    """The posts of one hour that have been read, so that a late one is known to be new."""

    start = models.DateTimeField(primary_key=True)
    posts = models.IntegerField()
    digest = models.BigIntegerField()
    post_ids = models.BinaryField()


class ClusteredDay(models.Model):
    day = models.DateField(primary_key=True)
    post_count = models.IntegerField(null=True, help_text="The `Day`'s, when it was last read.")
    terms = models.BinaryField(default=b"", help_text="`TermCounts` of its clustered posts.")
    is_judged = models.BooleanField(default=False)
