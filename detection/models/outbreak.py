"""Texts that name a disease with a place, and the sources that are trusted to report one."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class DiseaseMention(models.Model):
    """A post or an article, by its key, with a disease and a site that it names.

    Places are given by their full names. A purge leaves the row, but no key or author.
    """

    group = models.ForeignKey("KeywordGroup", models.CASCADE, db_index=False, related_name="+")
    day = models.DateField(db_index=True)
    created_at = models.DateTimeField()
    post_id = models.BigIntegerField(null=True)
    article_id = models.BigIntegerField(null=True)
    source = models.BigIntegerField(help_text="A hash of the author or of the outlet.")
    outlet = models.TextField(null=True, help_text="An article's host.")
    wording = models.BigIntegerField(help_text="Shared by copies.")
    country = models.TextField()
    site = models.TextField()
    region = models.TextField(null=True)
    town = models.TextField(null=True)
    is_report = models.BooleanField()
    is_firm = models.BooleanField()
    is_background = models.BooleanField()
    cases = models.IntegerField(null=True)
    deaths = models.IntegerField(null=True)
    event = models.ForeignKey("Event", models.SET_NULL, null=True, related_name="mentions")


class MentionDay(models.Model):
    """A day whose mentions are stored."""

    day = models.DateField(primary_key=True)
    digest = models.TextField(help_text="Of its texts, and of how they were read.")
    judged_with = models.TextField(default="", help_text="A digest of the trusted sources.")


class TrustedSource(models.Model):
    """An outlet, agency or account whose name is shown, and whose word is enough."""

    class Kind(models.TextChoices):
        NEWS = "news", _("News")
        OFFICIAL = "official", _("Official source")

    address = models.TextField(unique=True, help_text="A website's host, or @ and an account.")
    name = models.TextField()
    link = models.TextField(default="")
    kind = models.TextField(choices=Kind, default=Kind.NEWS)
    import_id = models.IntegerField(null=True, help_text="The `Import` whose undoing removes it.")
