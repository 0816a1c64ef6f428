"""What is watched: event types, their keyword groups and their filters."""

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

from detection.core.filters.linear import Filter
from detection.core.outbreaks import DISEASE

# What a group's `source` is, unless it is the copy for a source that is kept apart.
MAIN_SOURCE = ""


class Classifier(models.Model):
    """One version of a filter. Retraining adds a row, and never changes a row's weights."""

    name = models.TextField(help_text="The filter's.")
    recipe = models.TextField(default="", help_text="The event filter has one for each method.")
    weights = models.BinaryField()
    lessons = ArrayField(
        models.BigIntegerField(), default=list, help_text="A hash of each label that it learned."
    )
    trained_at = models.DateTimeField(null=True, help_text="Null for a default.")
    trained_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    rival = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", help_text="In use when it was trained."
    )
    trial = models.JSONField(null=True, help_text="A `Trial` against its rival.")
    is_in_use = models.BooleanField(default=False)
    replaced = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", help_text="What a rollback restores."
    )
    adopted_at = models.DateTimeField(null=True)
    adopted_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["name", "recipe"],
                condition=models.Q(is_in_use=True),
                name="one_version_in_use",
            )
        ]

    def as_filter(self) -> Filter:
        return Filter.from_bytes(bytes(self.weights))


class EventType(models.Model):
    name = models.TextField(unique=True)
    filter_name = models.TextField(
        default="", help_text="`illness`, or its own, which keeps every post until it is trained."
    )


class KeywordGroupQuerySet(models.QuerySet["KeywordGroup"]):
    def watched(self) -> "KeywordGroupQuerySet":
        return self.filter(is_watched=True)

    def counted(self) -> "KeywordGroupQuerySet":
        return self.watched().filter(is_counted=True)

    def filtered_by(self, filter_name: str) -> "KeywordGroupQuerySet":
        return self.watched().filter(event_type__filter_name=filter_name)


class _Originals(models.Manager["KeywordGroup"]):
    def get_queryset(self) -> KeywordGroupQuerySet:
        return KeywordGroupQuerySet(self.model, using=self._db).filter(source=MAIN_SOURCE)

    def watched(self) -> KeywordGroupQuerySet:
        return self.get_queryset().watched()

    def counted(self) -> KeywordGroupQuerySet:
        return self.get_queryset().counted()

    def diseases(self) -> KeywordGroupQuerySet:
        return self.watched().filter(event_type__name=DISEASE)

    def filtered_by(self, filter_name: str) -> KeywordGroupQuerySet:
        return self.get_queryset().filtered_by(filter_name)


class KeywordGroup(models.Model):
    """People see and edit `objects`. Each source that is kept apart has its own copy of those."""

    event_type = models.ForeignKey(EventType, models.PROTECT)
    name = models.TextField()
    source = models.TextField(default=MAIN_SOURCE, db_default=MAIN_SOURCE)
    aliases = ArrayField(models.TextField())
    is_watched = models.BooleanField(default=True, help_text="A dropped group keeps its labels.")
    is_counted = models.BooleanField(
        default=True, db_default=True, help_text="False if only named places follow it, not areas."
    )

    objects = _Originals()
    with_copies = KeywordGroupQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "source"], name="one_group_a_name")]

    def __str__(self) -> str:
        return self.name


class GroupChange(models.Model):
    """One step in a keyword group's history."""

    class Kind(models.TextChoices):
        ADDED = "added"
        EDITED = "edited"
        STOPPED = "stopped"
        RESUMED = "resumed"

    group = models.ForeignKey(KeywordGroup, models.CASCADE, related_name="changes")
    kind = models.TextField(choices=Kind)
    at = models.DateTimeField(db_default=Now())
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, help_text="Null for a file's import."
    )
    added = ArrayField(models.TextField(), default=list, help_text="Aliases.")
    removed = ArrayField(models.TextField(), default=list)
    new_type = models.TextField(default="", help_text="The type that it was put under, if any.")

    class Meta:
        ordering = ["-id"]
