"""Official series: an agency's own counts, such as emergency visits or laboratory reports."""

from django.contrib.postgres.fields import ArrayField
from django.db import models


class OfficialSeries(models.Model):
    """Its row lasts for good, since its events point at it."""

    name = models.TextField(unique=True)
    days = models.SmallIntegerField(help_text="In each period: 1 or 7.")
    place = models.TextField(default="", help_text="An area's name, or a place's full name.")
    group = models.ForeignKey("KeywordGroup", models.PROTECT, null=True, related_name="+")
    settings = models.JSONField(null=True, help_text="It was scored with. Null if it has changed.")
    scores = models.JSONField(default=dict, help_text="Each figure, as a list over its periods.")

    def __str__(self) -> str:
        return self.name


class OfficialCount(models.Model):
    """One value that a period has been given. That of the latest import stands."""

    series = models.ForeignKey(OfficialSeries, models.CASCADE, db_index=False)
    day = models.DateField(help_text="The period's first.")
    count = models.FloatField(null=True, help_text="Null if it was suppressed or negative.")
    total = models.FloatField(null=True, help_text="What the count is out of.")
    import_ids = ArrayField(models.IntegerField(), help_text="Those that gave it, oldest first.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["series", "day", "count", "total"],
                nulls_distinct=False,
                name="one_row_a_value",
            )
        ]
