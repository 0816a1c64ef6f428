"""Stories: the events that are about one happening."""

from django.db import models
from django.utils import timezone


class StoryQuerySet(models.QuerySet["Story"]):
    def current(self) -> "StoryQuerySet":
        """Those with an event that still stands."""
        return self.exclude(lead=None)


class Story(models.Model):
    """Its row and its id last for good. The figures are those of its standing events."""

    title = models.TextField()
    lead = models.ForeignKey(
        "detection.Event", models.SET_NULL, null=True, related_name="+", help_text="The strongest."
    )
    start = models.DateField(null=True)
    end = models.DateField(null=True, db_index=True)
    severity = models.FloatField(default=0)
    event_count = models.IntegerField(default=0)
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="merged", help_text="Its last successor."
    )
    version = models.IntegerField(default=0, help_text="Rises when an event joins or leaves.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = StoryQuerySet.as_manager()


class StoryEvent(models.Model):
    """An event that stops standing keeps its row, and so its story if it stands again."""

    event = models.OneToOneField(
        "detection.Event", models.CASCADE, primary_key=True, related_name="in_story"
    )
    story = models.ForeignKey(Story, models.CASCADE, related_name="members")
    is_pinned = models.BooleanField(default=False, help_text="Only a person can move it.")
    event_revision = models.IntegerField(null=True, help_text="Null if its summary is newer.")


class StoryMove(models.Model):
    """A story that an event left, to which it goes back if an import before that is undone."""

    event = models.ForeignKey("detection.Event", models.CASCADE, related_name="+")
    story = models.ForeignKey(Story, models.CASCADE, related_name="+")
    last_import_id = models.IntegerField(db_index=True)
