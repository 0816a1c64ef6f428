"""Posts and authors that must stay erased, and how long the others are kept."""

from datetime import date

from django.db import models


class Erasure(models.Model):
    """A hash by which an erased post or author is known if it comes again."""

    class Kind(models.TextChoices):
        POST = "post"  # `Post.id`.
        NAME = "name"  # A keyed hash of an `external_id` that no other post can have.
        AUTHOR = "author"  # `Post.author`.
        FINGERPRINT = "fingerprint"  # See `detection.core.fingerprints`.

    pk = models.CompositePrimaryKey("kind", "digest")
    kind = models.TextField(choices=Kind)
    digest = models.BigIntegerField()


class RemovedPost(models.Model):
    """The key of a post that is gone, until all that was made from it has been cleared too."""

    created_at = models.DateTimeField()
    post_id = models.BigIntegerField(null=True, help_text="Null once only its day matters.")


class Retention(models.Model):
    """The only row."""

    days = models.IntegerField(null=True, help_text="Null keeps every post.")
    first_kept_day = models.DateField(null=True, help_text="Earlier days have been purged.")
    kept_from = models.DateTimeField(null=True, help_text="When that day began.")

    @classmethod
    def load(cls) -> "Retention":
        return cls.objects.filter(pk=1).first() or cls(pk=1)


def first_kept_day() -> date:
    """Return the first day that was not purged. What was made from earlier days is final."""
    return Retention.load().first_kept_day or date.min
