"""What is said about an event, by either method."""

from dataclasses import dataclass, field

from summaries.core.paper.news import Link
from summaries.core.paper.terms import Term


@dataclass(frozen=True)
class Explanation:
    """Top posts are positions in the gist. Everything is best first."""

    gist_top: list[int]
    summary_top: list[int] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    news_terms: list[str] = field(default_factory=list)
    news: list[Link] = field(default_factory=list)
    copied_posts: int = 0  # Those that repeat the most repeated text, with the first.
