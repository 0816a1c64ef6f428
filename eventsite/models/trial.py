"""What detection gave when it was tried at each threshold."""

from django.contrib.postgres.fields import ArrayField
from django.db import models


class ThresholdTrial(models.Model):
    false_events_per_month = models.FloatField(primary_key=True)
    basis = models.TextField(help_text="A digest of the settings and alarms that it started from.")
    event_count = models.IntegerField(help_text="Keyword events, stored or not.")
    listed_ids = ArrayField(
        models.BigIntegerField(), help_text="Stored alarms that were events, or merged into one."
    )
    raised_ids = ArrayField(
        models.BigIntegerField(), help_text="Those, and the others that did more than repeat one."
    )
