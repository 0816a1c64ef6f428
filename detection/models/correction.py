"""What a team has taught its filters."""

from django.conf import settings
from django.db import models


class Correction(models.Model):
    """A person's word on whether a post counts, which stands above the filter's.

    It holds no text, so it teaches nothing once its post is erased or purged.
    """

    filter_name = models.TextField()
    created_at = models.DateTimeField(help_text="The post's.")
    post_id = models.BigIntegerField()
    keep = models.BooleanField(null=True, help_text="Null once it is taken back.")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    corrected_at = models.DateTimeField()
    is_applied = models.BooleanField(default=False, help_text="Whether the counts follow it yet.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["created_at", "post_id", "filter_name"], name="one_correction_a_post"
            )
        ]


class Example(models.Model):
    """A labelled text from a user's file."""

    filter_name = models.TextField()
    digest = models.BigIntegerField(help_text="Of the text's tokens.")
    text = models.TextField()
    keep = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["filter_name", "digest"], name="one_example_a_text")
        ]
