"""An event's explanation."""

from datetime import datetime

from django.db import models

from detection.models.post import PostKey


class Summary(models.Model):
    """Top posts are held by key, as `[time, id]`, so that a post's text is stored once."""

    class Baseline(models.TextChoices):
        SERIES = "series", "this group's posts in this area"
        GROUP = "group", "this group's posts in all areas"
        ALL = "all", "a sample of all posts"

    event = models.OneToOneField("detection.Event", models.CASCADE, primary_key=True)
    event_revision = models.IntegerField()
    last_article_id = models.BigIntegerField(help_text="The newest article when it was made.")
    earlier_posts = models.BigIntegerField(help_text="All posts of its baseline's days, then.")

    title = models.TextField()
    gist_size = models.IntegerField()
    baseline = models.TextField(choices=Baseline, default="", help_text="Empty if too few posts.")
    baseline_size = models.IntegerField(default=0)
    terms = models.JSONField(help_text="`Term`s, each with `found_news`.")
    gist_top = models.JSONField()
    summary_top = models.JSONField()

    @property
    def is_thin(self) -> bool:
        return not self.baseline

    @property
    def gist_top_keys(self) -> list[PostKey]:
        return _keys(self.gist_top)

    @property
    def summary_top_keys(self) -> list[PostKey]:
        return _keys(self.summary_top)


def _keys(stored: list[tuple[str, int]]) -> list[PostKey]:
    return [(datetime.fromisoformat(time), post_id) for time, post_id in stored]


class NewsLink(models.Model):
    summary = models.ForeignKey(Summary, models.CASCADE, related_name="news")
    article = models.ForeignKey("Article", models.CASCADE)
    rank = models.SmallIntegerField()
    term = models.TextField(help_text="The search term that found it.")

    class Meta:
        ordering = ["rank"]
