"""An event's title."""

from collections.abc import Sequence

TERMS_IN_TITLE = 3


def title(series_name: str, terms: Sequence[str]) -> str:
    """Return "Asthma in London: smog, air pollution", leaving out terms that add no word."""
    phrase_words = {word for term in terms if " " in term for word in term.split()}
    seen = set(series_name.lower().split())
    shown = []
    for term in terms:
        if term not in phrase_words and not seen.issuperset(term.split()):
            shown.append(term)
            seen.update(term.split())
    return f"{series_name}: {', '.join(shown[:TERMS_IN_TITLE])}" if shown else series_name
