"""The article store."""

from datetime import datetime

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchQuery, SearchRank, SearchVector, SearchVectorField
from django.db import models
from django.db.models import F, Func, Q, Value

# `arabic.normalise`, as far as one letter at a time goes. Letters with no counterpart are dropped.
_VARIANTS = "أإآٱىیئؤةۃہھکگڤپچ" + "".join(map(chr, [0x640, *range(0x64B, 0x653), 0x670]))
_FOLDED = "اااايييوههههكقفبج"
IS_WATCHED = ~Q(watched_by=[])


def folded(text: F | Value) -> Func:
    """Return the text with one spelling for each Arabic word."""
    letters = Value(_VARIANTS), Value(_FOLDED)
    return Func(text, *letters, function="translate", output_field=models.TextField())


class ArticleQuerySet(models.QuerySet["Article"]):
    def watched(self) -> "ArticleQuerySet":
        return self.filter(IS_WATCHED)

    def published(self, start: datetime, stop: datetime) -> "ArticleQuerySet":
        return self.filter(published_at__gte=start, published_at__lt=stop)

    def search(self, phrase: str) -> "ArticleQuerySet":
        """Articles that hold the phrase in any inflection, best first. Titles weigh most."""
        query = SearchQuery(folded(Value(phrase)), config="english", search_type="phrase")
        return self.matching(query)

    def matching(self, query: SearchQuery) -> "ArticleQuerySet":
        return self.filter(words=query).order_by(
            SearchRank(F("words"), query).desc(), "published_at", "fingerprint"
        )


class Article(models.Model):
    fingerprint = models.BigIntegerField(unique=True, help_text="Of title, summary and day.")
    published_at = models.DateTimeField(db_index=True)
    title = models.TextField()
    url = models.TextField()
    summary = models.TextField()
    text = models.TextField()
    import_id = models.IntegerField(null=True, help_text="The `Import` whose undoing removes it.")
    watched_by = ArrayField(
        models.IntegerField(),
        default=list,
        db_default=[],
        help_text="The imports that let it raise events, with 0 for any feed.",
    )
    words = models.GeneratedField(
        expression=SearchVector(folded(F("title")), config="english", weight="A")
        + SearchVector(folded(F("summary")), config="english", weight="B")
        + SearchVector(folded(F("text")), config="english", weight="C"),
        output_field=SearchVectorField(),
        db_persist=True,
    )

    objects = ArticleQuerySet.as_manager()

    class Meta:
        indexes = [
            GinIndex(fields=["words"], name="article_words"),
            models.Index(
                fields=["published_at", "id"], condition=IS_WATCHED, name="watched_article"
            ),
        ]
