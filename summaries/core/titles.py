"""An event's title."""

from collections.abc import Sequence

from summaries.core.explanation import Explanation

TERMS_IN_TITLE = 4
_TITLE_WORDS = 8


def title(name: str, explanation: Explanation) -> str:
    """Return "Asthma in London: smog, air pollution". Either part may be missing."""
    # Terms that few of the posts hold choose no top posts, and would make a misleading title.
    terms = explanation.terms if explanation.summary_top else []
    shown: list[str] = []
    for term in terms[:TERMS_IN_TITLE]:
        if len(" ".join(shown).split()) < _TITLE_WORDS:
            shown.append(term.written)
    is_arabic = any("ء" <= letter <= "ي" for letter in "".join(shown))
    said = ("، " if is_arabic else ", ").join(shown)
    return ": ".join(filter(None, (name, said)))


def tnt_title(series_name: str, terms: Sequence[str]) -> str:
    """Return a title from the paper's terms, which overlap.

    A word gives its place to a phrase that holds it, and a term that repeats a word is left out.
    """
    in_name = set(series_name.lower().split())
    phrases = [term for term in terms if " " in term and not in_name.issuperset(term.split())]
    shown: list[str] = []
    for term in terms:
        fullest = next((phrase for phrase in phrases if term in phrase.split()), term)
        new_words = set(fullest.split()) - in_name
        if new_words and new_words.isdisjoint(" ".join(shown).split()):
            shown.append(fullest)
    return f"{series_name}: {', '.join(shown[:TERMS_IN_TITLE])}" if shown else series_name
