"""How far the article store has been looked through."""

from django.db import models


class NewsSeen(models.Model):
    """The only row. Summaries that a later article could bear on have yet to be marked stale."""

    last_article_id = models.BigIntegerField(default=0)
