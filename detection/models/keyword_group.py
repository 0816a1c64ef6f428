"""What is watched: event types, their keyword groups and their filters."""

from django.contrib.postgres.fields import ArrayField
from django.db import models

from detection.core.filters import LinearFilter


class Classifier(models.Model):
    """One version of a filter, as weights. Retraining adds a row and never changes one."""

    name = models.TextField()
    weights = models.JSONField()
    intercept = models.FloatField()

    def as_filter(self) -> LinearFilter:
        return LinearFilter(self.weights, self.intercept)


class EventType(models.Model):
    name = models.TextField(unique=True)
    classifier = models.ForeignKey(Classifier, models.PROTECT, null=True)


class KeywordGroupQuerySet(models.QuerySet["KeywordGroup"]):
    def watched(self) -> "KeywordGroupQuerySet":
        return self.filter(is_watched=True)


class KeywordGroup(models.Model):
    event_type = models.ForeignKey(EventType, models.PROTECT)
    name = models.TextField(unique=True)
    aliases = ArrayField(models.TextField())
    is_watched = models.BooleanField(default=True, help_text="A dropped group keeps its labels.")

    objects = KeywordGroupQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
