"""Imports, and what is kept so that each can be undone."""

from django.db import models
from django.utils.translation import gettext_lazy as _

# The source that files share unless they are given another.
SHARED_SOURCE = "files"


class ImportQuerySet(models.QuerySet["Import"]):
    def standing(self) -> "ImportQuerySet":
        return self.filter(undone_at=None)

    def apart(self) -> "ImportQuerySet":
        """Those of a source that is not the main one."""
        return self.filter(is_apart=True)


class Import(models.Model):
    """One file, folder or address that was stored. What it added has its id as `import_id`."""

    class Kind(models.TextChoices):
        POSTS = "posts", _("Posts")
        NEWS = "news", _("News")
        COUNTS = "counts", _("Official counts")

    id = models.AutoField(primary_key=True)
    kind = models.TextField(choices=Kind)
    file = models.TextField()
    source = models.TextField(default=SHARED_SOURCE)
    is_apart = models.BooleanField(default=False, help_text="Its source is not the main one.")
    person = models.TextField(help_text="Who was signed in, or who ran the command.")
    created_at = models.DateTimeField()
    stored = models.BigIntegerField(default=0)
    repeated = models.BigIntegerField(default=0)
    rejected = models.BigIntegerField(default=0)
    first_at = models.DateTimeField(null=True, help_text="Of its posts, repeated ones included.")
    last_at = models.DateTimeField(null=True)
    loaded_groups = models.BooleanField(default=False, help_text="It brought the shipped groups.")
    last_event_id = models.BigIntegerField(default=0, help_text="Later events came after it.")
    undone_at = models.DateTimeField(null=True)
    undone_by = models.TextField(default="")

    objects = ImportQuerySet.as_manager()

    @property
    def has_own_source(self) -> bool:
        return self.source != SHARED_SOURCE


class Repeats(models.Model):
    """What was delivered again after an import had stored it, and so outlasts that import."""

    record = models.ForeignKey(
        Import, models.CASCADE, null=True, help_text="Null for a collector, the API or a feed."
    )
    kind = models.TextField(choices=Import.Kind)
    day = models.DateField(db_index=True, help_text="In UTC.")
    ids = models.BinaryField(help_text="Of posts or articles: little-endian int64.")


class Variant(models.Model):
    """A stored post as a later import had it, which takes its place if the first is undone."""

    record = models.ForeignKey(Import, models.CASCADE, null=True)
    stored_id = models.BigIntegerField(db_index=True, help_text="The stored post's `id`.")
    created_at = models.DateTimeField()
    author = models.BigIntegerField(null=True)
    columns = models.TextField(help_text="The post's other columns, as JSON.")


class ImportedFile(models.Model):
    """How a table of posts was first read."""

    digest = models.TextField(primary_key=True, help_text="Of its first rows, as written.")
    reading = models.TextField(help_text="The time zone, date order and axes it was read with.")
    outcome = models.TextField(default="", help_text="A digest of those rows, as read.")
    record = models.ForeignKey(Import, models.CASCADE, null=True)
