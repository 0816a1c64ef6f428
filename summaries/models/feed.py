"""Feeds that are polled."""

import re
from datetime import datetime, timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models

# Agencies may publish only weekly, and pause for holidays.
STALE_AFTER = timedelta(days=21)


class Feed(models.Model):
    url = models.TextField(unique=True)
    polled_at = models.DateTimeField(null=True)
    error = models.TextField(default="", help_text="Why the latest poll failed, if it did.")
    conditions = models.JSONField(default=dict, help_text="Headers that ask only for a new copy.")
    is_watched = models.BooleanField(default=False, help_text="Its articles can raise events.")
    headlines = ArrayField(models.BigIntegerField(), default=list, help_text="The last, hashed.")
    latest = models.JSONField(default=list, help_text="Its newest titles, links and times.")
    fresh_at = models.DateTimeField(null=True, help_text="The time of its newest new headline.")

    def __str__(self) -> str:
        """The address, without any password."""
        return re.sub(r"(?<=://)[^/]*@", "", self.url, count=1)

    @property
    def latest_articles(self) -> list[tuple[str, str, datetime]]:
        return [(title, url, datetime.fromisoformat(at)) for title, url, at in self.latest]

    def is_stale(self, now: datetime) -> bool:
        """Whether it answers, but has stopped updating."""
        return not self.error and now - (self.fresh_at or now) > STALE_AFTER
