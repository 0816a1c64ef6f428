"""Each day's commonest words."""

from django.db import models


class DayWords(models.Model):
    day = models.DateField(primary_key=True)
    post_count = models.IntegerField(help_text="The day's size when it was last seen.")
    counts = models.JSONField(null=True, help_text="Null until `paper` needs them.")
