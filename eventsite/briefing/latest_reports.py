"""An outbreak's summary quotes its first report. A briefing wants the news of its own days."""

from collections import defaultdict
from dataclasses import replace
from itertools import compress

import polars as pl
from django.db.models import F, Window
from django.db.models.functions import RowNumber
from django.db.models.lookups import IsNull

from detection.models import DiseaseMention, Post
from eventsite.briefing.period import Period
from eventsite.events.reports import Report
from summaries.core.quotes import cleaned, is_quotable
from summaries.models import Article, NewsLink

_OF_EACH_KIND = 4
_TELLING_FIRST = ("-is_report", "is_background", "-is_firm", "-day", "created_at", "wording")


def with_latest_reports(found: list[Report], period: Period) -> list[Report]:
    """Give each outbreak that began before the period its latest headlines and post in it."""
    older = [r.event.id for r in found if r.outbreak and not period.sees_begin(r.event)]
    is_post = IsNull(F("article_id"), True)
    mentions = list(
        DiseaseMention.objects.filter(event__in=older, day__range=(period.since, period.until))
        .annotate(rank=Window(RowNumber(), [F("event"), is_post], _TELLING_FIRST))
        .filter(rank__lte=_OF_EACH_KIND)
        .order_by("rank")
    )
    articles = Article.objects.defer("words", "text").in_bulk(
        [each.article_id for each in mentions if each.article_id]
    )
    posts = Post.objects.by_key((m.created_at, m.post_id) for m in mentions if m.post_id).values()
    texts = pl.Series([post.text for post in posts], dtype=pl.String)
    quotable = {post.id: post for post in compress(posts, is_quotable(texts))}
    news, quoted = defaultdict(list), defaultdict(list)
    for each in mentions:
        if each.article_id in articles:
            news[each.event_id].append(NewsLink(article=articles[each.article_id]))
        elif each.post_id in quotable:
            quoted[each.event_id].append(quotable[each.post_id])
    return [_telling(report, news[report.event.id], quoted[report.event.id]) for report in found]


def _telling(report: Report, news: list[NewsLink], posts: list[Post]) -> Report:
    if not (news or posts):
        return report
    quote = cleaned([posts[0].text])[0] if posts else ""
    return replace(report, news=news, summary_top=[], gist_top=posts, quote=quote)
