"""Full-text queries, in the syntax of PostgreSQL's `to_tsquery`."""

from collections.abc import Sequence

import polars as pl

from detection.core.text import arabic

_ATTACHED = ("", "ال", "وال", "بال", "لل", "و", "ب", "ل")
_SHORTEST_PREFIX = 3


def any_two(words: Sequence[str]) -> str:
    """Return a query for texts that hold two of these words. Of a name, any word will do."""
    stems = pl.element().pipe(arabic.stem)
    parts = arabic.normalise(pl.lit(pl.Series(words))).str.extract_all(r"[\p{L}\p{N}]+")
    each = [
        f"({' | '.join(form for part in word for form in _forms(part))})"
        for word in pl.select(parts.list.eval(stems)).to_series().to_list()
        if word
    ]
    return " | ".join(f"{one} & ({' | '.join(each[n:])})" for n, one in enumerate(each[:-1], 1))


def _forms(stem: str) -> list[str]:
    """The index stems English. An Arabic word is sought with what attaches to either end."""
    if not "ء" <= stem[0] <= "ي":
        return [stem]
    ending = ":*" if len(stem) >= _SHORTEST_PREFIX else ""
    return [f"{prefix}{stem}{ending}" for prefix in _ATTACHED]
