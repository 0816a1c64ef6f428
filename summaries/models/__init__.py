"""Tables, constraints and QuerySets, one concept a file."""

from summaries.models.article import Article
from summaries.models.day_words import DayWords
from summaries.models.feed import Feed
from summaries.models.mark import LinkMark, SummaryMark
from summaries.models.news_link import NewsLink
from summaries.models.news_seen import NewsSeen
from summaries.models.story import Story, StoryEvent, StoryMove
from summaries.models.summary import Summary
from summaries.models.topic_summary import Timeline
