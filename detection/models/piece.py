"""A part of some long work, offered to the workers."""

from django.db import models


class Piece(models.Model):
    """The table is unlogged and left out of backups, since a row lasts for seconds."""

    offered_by = models.IntegerField(help_text="The database process that waits for the result.")
    time_zone = models.TextField()
    kind = models.TextField(help_text="The dotted name of a `Work` class.")
    work = models.BinaryField()
    item = models.BinaryField(null=True, help_text="Null once a worker has tried it.")
    result = models.BinaryField(null=True)
