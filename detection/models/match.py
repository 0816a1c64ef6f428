"""Which posts mention which keyword groups."""

from django.db import models


class Match(models.Model):
    """A post and a group that it mentions.

    All annotation lives here, so new keywords, filters or areas never rewrite the posts.
    `area` is the one area that holds the post, or `Everywhere` if none does.
    """

    pk = models.CompositePrimaryKey("group", "area", "created_at", "post_id")
    group = models.ForeignKey(
        "KeywordGroup", models.DO_NOTHING, db_constraint=False, db_index=False
    )
    area = models.ForeignKey("Area", models.DO_NOTHING, db_constraint=False, db_index=False)
    created_at = models.DateTimeField()
    post_id = models.BigIntegerField()
    author = models.BigIntegerField(null=True)
    kept = models.BooleanField(help_text="False if the event type's filter dropped it.")
