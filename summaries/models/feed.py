"""Feeds that are polled."""

from django.db import models


class Feed(models.Model):
    url = models.TextField(unique=True)
    polled_at = models.DateTimeField()
    error = models.TextField(default="", help_text="Why the latest poll failed, if it did.")
