"""When each stage of the work last ran."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Stage(models.Model):
    class Name(models.TextChoices):
        DETECTION = "detection", _("Keyword alarms")
        TOPICS = "topics", _("Topics")
        SUMMARIES = "summaries", _("Summaries")
        NOTICES = "notices", _("Notices")
        DETAILS = "details", _("Timelines and weaker alarms")
        FEEDS = "feeds", _("News feeds")

    name = models.TextField(primary_key=True)
    succeeded_at = models.DateTimeField(null=True)
    error = models.TextField(default="", help_text="Why the latest run failed, if it did.")

    @classmethod
    def finders(cls) -> models.QuerySet["Stage"]:
        """The stages that find events."""
        return cls.objects.filter(name__in=[cls.Name.DETECTION, cls.Name.TOPICS])

    @classmethod
    def every(cls) -> list["Stage"]:
        """With those that have never run."""
        stored = cls.objects.in_bulk()
        return [stored.get(name, cls(name)) for name in cls.Name.values]
