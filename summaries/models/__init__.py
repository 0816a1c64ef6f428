"""Tables, constraints and QuerySets, one concept a file."""

from summaries.models.article import Article
from summaries.models.day_words import DayWords
from summaries.models.feed import Feed
from summaries.models.summary import NewsLink, Summary

__all__ = ["Article", "DayWords", "Feed", "NewsLink", "Summary"]
