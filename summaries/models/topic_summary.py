"""How a topic developed."""

from django.db import models


class Timeline(models.Model):
    """A frame has `start`, `stop`, `posts`, `terms` with their shares, and `top` post keys."""

    event = models.OneToOneField("detection.Event", models.CASCADE, primary_key=True)
    event_revision = models.IntegerField()
    frames = models.JSONField()
