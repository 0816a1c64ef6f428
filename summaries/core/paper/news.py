"""Which search terms found related news, and its best articles (TNT steps 10 to 16)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from itertools import chain, combinations, zip_longest

import polars as pl
from scipy.sparse import csr_matrix

from summaries.core.paper.coherence import pcss, pcss_between
from summaries.core.paper.words import content_words
from summaries.core.vectors import by_centrality, tf_idf

ARTICLES_A_TERM = 10
TOP_ARTICLES = 5
MIN_PCSS = -0.08


@dataclass(frozen=True)
class Document:
    id: int
    url: str
    title: str
    body: str
    published_at: datetime


@dataclass(frozen=True)
class Link:
    """Under `paper`, the only shared word is the term that found the article."""

    article_id: int
    shared_words: list[str]
    share_of_posts: float | None = None
    names_area: bool = False
    copies: int = 0


def link_news(found: Mapping[str, Sequence[Document]]) -> tuple[list[str], list[Link]]:
    """Return the good terms and the top articles, given each term's articles, best term first.

    A term is good if its articles cohere and their titles are related to another such term's.
    One article cannot be incoherent, and two terms that found the same article are related.
    """
    documents = list(dict.fromkeys(chain.from_iterable(found.values())))
    rows = {term: [documents.index(hit) for hit in hits] for term, hits in found.items() if hits}
    if len(rows) < 2:
        return [], []
    texts = pl.Series([f"{document.title}\n{document.body}" for document in documents])
    articles = tf_idf([list(map(_stemmer(), words)) for words in content_words(texts)])
    titles = pl.Series([document.title for document in documents])
    headlines = tf_idf([_up_to_trigrams(words) for words in content_words(titles)])

    scores = {term: pcss(articles[hits]) for term, hits in rows.items()}
    coherent = [term for term, score in scores.items() if score is None or score >= MIN_PCSS]
    related = {
        term
        for one, other in combinations(coherent, 2)
        if set(rows[one]) & set(rows[other])
        or _are_related(headlines[rows[one]], headlines[rows[other]])
        for term in (one, other)
    }
    good = [term for term in coherent if term in related]
    ranked = []
    for term in good:
        best_first = [rows[term][i] for i in by_centrality(articles[rows[term]])]
        ranked.append([(documents[row], term) for row in best_first])
    # Every term's best article comes before any term's second best.
    by_url: dict[str, Link] = {}
    for document, term in filter(None, chain.from_iterable(zip_longest(*ranked))):
        by_url.setdefault(document.url, Link(document.id, [term]))
    return good, list(by_url.values())[:TOP_ARTICLES]


def _are_related(one: csr_matrix, other: csr_matrix) -> bool:
    """Whether two sets of titles pass the PCSS threshold, and mostly share words.

    The second test is ours: titles with no word in common score 0, which passes the first.
    """
    shares_a_word = (one @ other.T).toarray() > 0
    fewest = min(shares_a_word.any(axis=axis).mean() for axis in (0, 1))
    return bool(fewest > 0.5) and pcss_between(one, other) >= MIN_PCSS


def _up_to_trigrams(words: list[str]) -> list[str]:
    return [" ".join(words[i : i + n]) for n in (1, 2, 3) for i in range(len(words) - n + 1)]


@cache
def _stemmer() -> Callable[[str], str]:
    # Imported here because it takes a second, and most events have no news to stem.
    from nltk.stem.lancaster import LancasterStemmer

    return lru_cache(maxsize=100_000)(LancasterStemmer().stem)
