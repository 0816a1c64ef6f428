"""Alarms and events."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q


class EventQuerySet(models.QuerySet["Event"]):
    def alarms(self) -> "EventQuerySet":
        """Every alarm that still stands, whether or not it is an event."""
        return self.exclude(standing=Event.Standing.WITHDRAWN)

    def events(self) -> "EventQuerySet":
        return self.filter(standing=Event.Standing.EVENT)

    def strongest_first(self) -> "EventQuerySet":
        return self.order_by("-mu_max", "-post_count", "id")

    def newest_first(self) -> "EventQuerySet":
        return self.order_by("-end", "-mu_max", "id")


class Event(models.Model):
    """An alarm, which is an event if it meets the rule. Its row and its id last for good."""

    class Kind(models.TextChoices):
        ALARM = "alarm"

    class Standing(models.TextChoices):
        EVENT = "event"
        ALARM = "alarm"
        WITHDRAWN = "withdrawn"

    kind = models.TextField(choices=Kind, default=Kind.ALARM)
    standing = models.TextField(choices=Standing)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="merged")
    group = models.ForeignKey("KeywordGroup", models.PROTECT)
    area = models.ForeignKey("Area", models.PROTECT)
    start = models.DateField()
    end = models.DateField(db_index=True)
    risen_days = ArrayField(models.DateField(), help_text="The days that the summary draws on.")

    post_count = models.IntegerField()
    author_count = models.IntegerField(null=True)
    posts_per_author = models.FloatField(null=True)
    expected_count = models.FloatField()
    c2 = models.FloatField()
    c3 = models.FloatField(null=True)
    mu_max = models.FloatField()

    post_digest = models.BigIntegerField(help_text="Changes when the set of posts does.")
    settings = models.JSONField(help_text="The method and thresholds that produced it.")
    revision = models.IntegerField(default=0, help_text="Rises with every change to the row.")
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()

    objects = EventQuerySet.as_manager()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(start__lte=F("end")), name="ends_last")]

    def __str__(self) -> str:
        where = "everywhere" if self.area.is_everywhere else f"in {self.area.name}"
        return f"{self.group.name[:1].upper()}{self.group.name[1:]} {where}"
