"""When each stage of the work last ran."""

from django.db import models


class Stage(models.Model):
    name = models.TextField(primary_key=True)
    succeeded_at = models.DateTimeField(null=True)
    error = models.TextField(default="", help_text="Why the latest run failed, if it did.")
