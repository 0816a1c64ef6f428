"""Arabic aliases, which must be found through what is attached to their words."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import polars as pl

from detection.core.text.stems import folded
from detection.core.text.tokens import one_a_row, tokenise

HAS_ARABIC = "[ء-ي]"
_CONJUNCTIONS = ("", "و", "ف")
_PREPOSITIONS = ("", "ب", "ل")
# With the article: alone, in, like, for, and the dialects' "on the" and "this".
_ARTICLES = ("ال", "بال", "كال", "لل", "عال", "هال")
_PRONOUNS = ("ي", "ك", "ه", "ها", "هم", "كم", "نا")


class ArabicMatcher:
    """Each word of an alias may have a conjunction, a preposition, and the article or a pronoun."""

    def __init__(self, aliases: pl.DataFrame) -> None:
        """`aliases` has `group_id`, `alias` and `excepted`."""
        self._aliases = aliases

    @cached_property
    def _forms(self) -> pl.DataFrame:
        """Each folded `token` that can stand at a `place` in an alias of some `length`."""
        tokens = tokenise(self._aliases["alias"])
        words = one_a_row(tokens).select(
            "token",
            alias="row",
            place=pl.int_range(pl.len()).over("row"),
            length=pl.len().over("row"),
        )
        distinct = words["token"].unique()
        forms = pl.DataFrame(
            {"token": distinct, "form": [list(_attached(word)) for word in distinct]}
        ).explode("form")
        return (
            words.with_columns(self._aliases[words["alias"]].select("group_id", "excepted"))
            .join(forms.with_columns(folded(forms["form"]).alias("form")).unique(), on="token")
            .drop("token")
        )

    def find(self, posts: pl.DataFrame) -> pl.DataFrame:
        """Return `row` and `group_id` for each match in `words`, the space-joined tokens."""
        posts = posts.filter(pl.col("words").str.contains(HAS_ARABIC))
        if posts.is_empty() or self._aliases.is_empty():
            return pl.DataFrame(schema={"row": pl.UInt32, "group_id": pl.Int64})
        tokens = posts.select("row", form=folded(posts["words"]).str.split(" ")).explode("form")
        start = pl.col("at") - pl.col("place")
        found = (
            tokens.with_columns(at=pl.int_range(pl.len()))
            .join(self._forms, on="form")
            .filter(pl.len().over("row", "alias", start) == pl.col("length"))
            .with_columns(start=start, is_hidden=pl.col("excepted").any().over("group_id", "at"))
        )
        is_whole = ~pl.col("is_hidden").all().over("alias", "start")
        return found.filter(is_whole).select("row", "group_id")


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
