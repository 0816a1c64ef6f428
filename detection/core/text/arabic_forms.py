"""The forms that an Arabic word takes, with what can be attached to it."""

from collections.abc import Iterator
from itertools import product

import polars as pl

from detection.core.text.stems import folded

_CONJUNCTIONS = ("", "و", "ف")
_PREPOSITIONS = ("", "ب", "ل")
# With the article: alone, in, like, for, and the dialects' "on the" and "this".
_ARTICLES = ("ال", "بال", "كال", "لل", "عال", "هال")
_PRONOUNS = ("ي", "ك", "ه", "ها", "هم", "كم", "نا")


def table(words: pl.Series) -> pl.DataFrame:
    """Return each `token` with each folded `form` of it.

    A word may have a conjunction, a preposition, and the article or a pronoun.
    """
    forms = pl.DataFrame(
        {"token": words, "form": [list(_attached(word)) for word in words]},
        schema={"token": pl.String, "form": pl.List(pl.String)},
    ).explode("form")
    return forms.with_columns(form=folded(forms["form"])).unique()


def commonest(word: str) -> list[str]:
    """Return the word with the article, "and", "in" and "for", for a search by whole words."""
    if not "ء" <= word[0] <= "ي":
        return []
    bare = word[2:] if word.startswith("ال") and len(word) > 4 else word
    prefixes = (["ال"] if bare == word else []) + ["وال", "بال", "لل"]
    return [prefix + bare for prefix in prefixes] + ["و" + word, "ب" + word]


def _attached(word: str) -> Iterator[str]:
    """Yield the word with everything that can be attached to it."""
    if not "ء" <= word[0] <= "ي":
        yield word
        return
    endings = [word]
    if word.endswith("ة"):
        endings += [f"{word[:-1]}ت{pronoun}" for pronoun in _PRONOUNS]
    elif not word.endswith(("ى", "ي", "ه")):
        endings += [word + ending for ending in (*_PRONOUNS, "ا")]
    bodies = [preposition + ending for preposition, ending in product(_PREPOSITIONS, endings)]
    bodies += [article + word for article in _ARTICLES]
    # Three letters have no article: الم, pain without its hamza, must not find عالم, the world.
    if word.startswith("ال") and len(word) > 3:
        bodies += [article + word[2:] for article in _ARTICLES]
    yield from (conjunction + body for conjunction, body in product(_CONJUNCTIONS, bodies))
