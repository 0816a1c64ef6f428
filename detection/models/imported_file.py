"""Tables of posts that have been imported."""

from django.db import models


class ImportedFile(models.Model):
    digest = models.TextField(primary_key=True, help_text="Of its first rows, as written.")
    reading = models.TextField(help_text="The time zone, date order and axes it was read with.")
    outcome = models.TextField(default="", help_text="A digest of those rows, as read.")
