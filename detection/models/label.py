"""People's verdicts on alarms."""

from django.conf import settings
from django.db import models


class Label(models.Model):
    class Verdict(models.TextChoices):
        EVENT = "event", "An event"
        NOT_EVENT = "not_event", "Not an event"

    event = models.ForeignKey("Event", models.PROTECT, related_name="labels")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    verdict = models.TextField(choices=Verdict)
    labelled_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "user"], name="one_label_a_person")]
