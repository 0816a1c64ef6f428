"""Stories: the events that are about one happening."""

from django.db import models


class Story(models.Model):
    title = models.TextField()


class StoryEvent(models.Model):
    event = models.OneToOneField(
        "detection.Event", models.CASCADE, primary_key=True, related_name="in_story"
    )
    story = models.ForeignKey(Story, models.CASCADE, related_name="members")
