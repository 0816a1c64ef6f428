"""An event's explanation."""

import hashlib

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils.translation import gettext_lazy as _

from summaries.core.limits import MIN_GIST_POSTS


class Summary(models.Model):
    """Top posts are held by key, as `[time, id]`, so that a post's text is stored once."""

    class Baseline(models.TextChoices):
        SERIES = "series", _("this group's posts in this area")
        GROUP = "group", _("this group's posts in all areas")
        ALL = "all", _("a sample of all posts")

    event = models.OneToOneField("detection.Event", models.CASCADE, primary_key=True)
    event_revision = models.IntegerField()
    basis = models.TextField(default="", help_text="A digest of its posts, names and method.")
    is_stale = models.BooleanField(default=False, help_text="Its news or baseline has changed.")

    title = models.TextField()
    what = models.TextField(default="", help_text="The title without its place.")
    place = models.JSONField(null=True, help_text="A `Place`: where it happened, if anywhere.")
    lies_in = ArrayField(
        models.TextField(), default=list, help_text="The full names of the place and all round it."
    )
    gist_size = models.IntegerField()
    baseline = models.TextField(choices=Baseline, default="", help_text="Empty if too few posts.")
    baseline_size = models.IntegerField(default=0)
    terms = models.JSONField(help_text="`Term`s, each with `found_news`.")
    profile = models.JSONField(default=dict, help_text="The stems that rose, with their weights.")
    common_words = models.JSONField(default=list, help_text="Its commonest stems, in order.")
    lowest_ids = ArrayField(models.BigIntegerField(), default=list, help_text="Of its posts.")
    copied_posts = models.IntegerField(default=0, help_text="Copies of one text, if many.")
    posts_began_at = models.DateTimeField(null=True)
    had_articles = models.BooleanField(default=False, help_text="Whether its days have any news.")
    gist_top = models.JSONField()
    summary_top = models.JSONField()
    quotes = models.JSONField(default=list, help_text="Posts fit to stand for it, best first.")

    class Meta:
        indexes = [GinIndex(fields=["lies_in"], name="summary_lies_in")]

    @property
    def is_thin(self) -> bool:
        return self.gist_size < MIN_GIST_POSTS

    @property
    def digest(self) -> str:
        """Changes when the title or the terms do."""
        said = [self.title, *sorted(term["text"] for term in self.terms)]
        return hashlib.sha256("\n".join(said).encode()).hexdigest()[:16]
