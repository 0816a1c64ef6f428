"""Terms, News and Tweets: Algorithm 1 of Thapen et al. (2016)."""

from collections.abc import Callable, Sequence, Set

import polars as pl

from summaries.core.explanation import Explanation
from summaries.core.paper.news import Document, link_news
from summaries.core.paper.ranking import top_posts
from summaries.core.paper.terms import frequent_terms, significant_terms, top_terms
from summaries.core.paper.words import terms_by_post


def explain_thinly(gist: pl.Series) -> Explanation:
    """Return the gist's top posts (GTT) alone: all that fewer than 30 posts can support."""
    return Explanation(gist_top=top_posts(gist, range(len(gist))))


def explain(
    gist: pl.Series,
    baseline: pl.Series,
    *,
    keyword: str,
    common_words: Set[str],
    search: Callable[[str], Sequence[Document]],
) -> Explanation:
    """Return an event's terms, news and top posts.

    The summary's top posts (STT) come from the posts that hold a term that found news; failing
    that, any significant term; failing that, there are only the gist's (GTT). The keyword is
    searched for too, but selects no posts, since they all match its group.
    """
    in_gist = terms_by_post(gist)
    in_baseline = terms_by_post(baseline, among=frequent_terms(in_gist, len(gist))["term"])
    significant = significant_terms(in_gist, len(gist), in_baseline, len(baseline))
    terms = top_terms(significant, common_words)
    texts = [term.text for term in terms]
    news_terms, news = link_news({text: search(text) for text in [*texts, keyword]})
    selecting = [text for text in texts if text in news_terms] or texts
    holders = in_gist.filter(pl.col("term").is_in(selecting))["row"].unique().sort().to_list()
    return Explanation(
        gist_top=top_posts(gist, range(len(gist))),
        summary_top=top_posts(gist, holders),
        terms=terms,
        news_terms=news_terms,
        news=news,
    )
