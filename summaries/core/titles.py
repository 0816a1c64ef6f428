"""An event's title."""

from collections.abc import Sequence

TERMS_IN_TITLE = 3


def title(series_name: str, terms: Sequence[str]) -> str:
    """Return "Asthma in London: smog, air pollution".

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
