"""Feeds that are polled."""

import re

from django.db import models


class Feed(models.Model):
    url = models.TextField(unique=True)
    polled_at = models.DateTimeField(null=True)
    error = models.TextField(default="", help_text="Why the latest poll failed, if it did.")
    conditions = models.JSONField(default=dict, help_text="Headers that ask only for a new copy.")

    def __str__(self) -> str:
        """The address, without any password."""
        return re.sub(r"(?<=://)[^/]*@", "", self.url, count=1)
