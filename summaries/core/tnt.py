"""Terms, News and Tweets: Algorithm 1 of Thapen et al. (2016)."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field

import polars as pl

from detection.core.method import Method
from summaries.core.news import Document, Link, link_news
from summaries.core.ranking import top_posts
from summaries.core.terms import Term, significant_terms, top_terms
from summaries.core.words import terms_by_post

BASELINE_DAYS = 28
MIN_GIST_POSTS = 30


@dataclass(frozen=True)
class Explanation:
    """Top posts are positions in the gist. Everything is best first."""

    gist_top: list[int]
    summary_top: list[int] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    news_terms: list[str] = field(default_factory=list)
    news: list[Link] = field(default_factory=list)


def explain_thinly(gist: pl.Series, method: Method) -> Explanation:
    """Return the gist's top posts (GTT) alone: all that fewer than 30 posts can support."""
    return Explanation(gist_top=top_posts(gist, range(len(gist)), method))


def explain(
    gist: pl.Series,
    baseline: pl.Series,
    *,
    keyword: str,
    common_words: Set[str],
    search: Callable[[str], Sequence[Document]],
    method: Method,
) -> Explanation:
    """Return an event's terms, news and top posts.

    The summary's top posts (STT) come from the posts that hold a term that found news; failing
    that, any significant term; failing that, there are only the gist's (GTT). The keyword is
    searched for too, but selects no posts, since they all match its group.
    """
    in_gist = terms_by_post(gist)
    significant = significant_terms(in_gist, len(gist), terms_by_post(baseline), len(baseline))
    terms = top_terms(significant, common_words, method)
    texts = [term.text for term in terms]
    news_terms, news = link_news({text: search(text) for text in [*texts, keyword]}, method)
    selecting = [text for text in texts if text in news_terms] or texts
    holders = in_gist.filter(pl.col("term").is_in(selecting))["row"].unique().sort().to_list()
    return Explanation(
        gist_top=top_posts(gist, range(len(gist)), method),
        summary_top=top_posts(gist, holders, method),
        terms=terms,
        news_terms=news_terms,
        news=news,
    )
