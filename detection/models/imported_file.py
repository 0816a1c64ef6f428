"""Files of posts that have been imported."""

from django.db import models


class ImportedFile(models.Model):
    digest = models.TextField(primary_key=True, help_text="Of its bytes.")
    reading = models.TextField(help_text="The time zone and date order that it was read with.")
