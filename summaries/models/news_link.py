"""The articles linked to an event."""

from django.db import models
from django.db.models import Case, OuterRef, Q, Subquery, Sum, When
from django.db.models.functions import Coalesce

from summaries.models.mark import LinkMark


class NewsLinkQuerySet(models.QuerySet["NewsLink"]):
    def with_votes(self) -> "NewsLinkQuerySet":
        """Add `votes`: how many more people marked each link right than wrong."""
        marks = LinkMark.objects.filter(event=OuterRef("summary_id"), article=OuterRef("article"))
        net = Sum(Case(When(is_right=True, then=1), default=-1))
        votes = Subquery(marks.values("article").annotate(net=net).values("net"))
        return self.annotate(votes=Coalesce(votes, 0))

    def shown(self) -> "NewsLinkQuerySet":
        """Those that people judged right, and those that were found and not judged wrong."""
        return self.with_votes().filter(Q(votes__gt=0) | Q(votes=0, is_found=True))


class NewsLink(models.Model):
    LAST_RANK = 100  # Of those that were not found.

    summary = models.ForeignKey("Summary", models.CASCADE, related_name="news")
    article = models.ForeignKey("Article", models.CASCADE)
    rank = models.SmallIntegerField()
    is_found = models.BooleanField(
        default=True, help_text="False if it is only kept for its marks, or offered for marking."
    )
    is_borrowed = models.BooleanField(default=False, help_text="Its story's other events found it.")
    shared_words = models.JSONField(default=list, help_text="What it has in common with the posts.")
    share_of_posts = models.FloatField(null=True, help_text="Those that hold two of those words.")
    names_area = models.BooleanField(default=False)
    copies = models.IntegerField(default=0, help_text="Later articles with the same text.")

    objects = NewsLinkQuerySet.as_manager()

    class Meta:
        ordering = ["rank", "id"]
