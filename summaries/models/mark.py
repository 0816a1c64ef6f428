"""People's verdicts on explanations. They point at the event, so they outlast its summary."""

from django.conf import settings
from django.db import models


class Mark(models.Model):
    event = models.ForeignKey("detection.Event", models.PROTECT)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    is_right = models.BooleanField()
    marked_at = models.DateTimeField()

    class Meta:
        abstract = True


class LinkMark(Mark):
    article = models.ForeignKey("Article", models.PROTECT)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "article", "user"], name="one_mark_a_link")
        ]


class SummaryMark(Mark):
    seen = models.TextField(help_text="The `Summary.digest` of what was judged.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "user"], name="one_mark_a_summary")]
