"""Daily counts."""

from django.db import models


class DailyCount(models.Model):
    """A series' posts on a day. With no row, the count is 0 if the day was collected."""

    pk = models.CompositePrimaryKey("group", "area", "day")
    group = models.ForeignKey(
        "KeywordGroup", models.DO_NOTHING, db_constraint=False, db_index=False
    )
    area = models.ForeignKey("Area", models.DO_NOTHING, db_constraint=False, db_index=False)
    day = models.DateField(db_index=True)
    post_count = models.IntegerField()
    voice_count = models.IntegerField(
        null=True, help_text="Each author, copied text and campaign once. If null, the posts."
    )
