"""What one database remembers about itself."""

import secrets

from django.contrib.postgres.fields import ArrayField
from django.db import models

from detection.core import keywords


def new_author_key() -> bytes:
    return secrets.token_bytes(32)


def matcher_version() -> int:
    return keywords.VERSION


class Installation(models.Model):
    """The only row. The key is here so that every worker, and a restored backup, has the same."""

    author_key = models.BinaryField(default=new_author_key)
    time_zone = models.TextField(default="", help_text="The zone that days were counted in.")
    method = models.JSONField(default=dict, help_text="The settings that events were found with.")
    definitions = models.JSONField(
        default=dict, help_text="Each group's and area's form, and the first day counted in it."
    )
    thresholds = models.JSONField(default=dict, help_text="Fields of `Method` that an admin set.")
    unrecorded_span = ArrayField(
        models.DateTimeField(),
        default=list,
        help_text="The first and last time of posts stored before imports were recorded.",
    )
    has_unloaded_groups = models.BooleanField(
        default=False, help_text="Undoing dropped the shipped groups; new posts bring them back."
    )
    areas_sought_at_posts = models.BigIntegerField(
        default=0, db_default=0, help_text="Collected posts, when areas were last sought in them."
    )
    matcher_version = models.IntegerField(
        default=matcher_version, help_text="The version of the matcher that made the matches."
    )

    @classmethod
    def load(cls) -> "Installation":
        return cls.objects.get_or_create(pk=1)[0]
