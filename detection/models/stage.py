"""When each stage of the work last ran."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Stage(models.Model):
    class Name(models.TextChoices):
        DETECTION = "detection", _("Keyword alarms")
        TOPICS = "topics", _("Topics")
        SUMMARIES = "summaries", _("Summaries")
        NOTICES = "notices", _("Notices")
        FEEDS = "feeds", _("News feeds")

    FINDERS = (Name.DETECTION, Name.TOPICS)
    CYCLE = (*FINDERS, Name.SUMMARIES, Name.NOTICES)

    name = models.TextField(primary_key=True)
    succeeded_at = models.DateTimeField(null=True)
    error = models.TextField(default="", help_text="Why the latest run failed, if it did.")

    @classmethod
    def every(cls) -> list["Stage"]:
        """In order, with those that have never run."""
        stored = cls.objects.in_bulk()
        return [stored.get(name, cls(name)) for name in cls.Name.values]
