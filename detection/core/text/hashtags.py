"""Hashtags as the words that they are made of."""

from collections.abc import Set

import polars as pl

from detection.core.text.remembering import remembered
from detection.core.text.tokens import HASHTAG

_MIN_USES = 3
_MIN_PART = 3
_MAX_PARTS = 4
_MAX_LETTERS = 40


@remembered
def sets_in(texts: pl.Series) -> pl.Series:
    """Return each text's distinct hashtags, in lower case and sorted."""
    tagged = pl.when(texts.str.contains("#", literal=True)).then(texts).otherwise(pl.lit(""))
    tags = tagged.str.to_lowercase().str.extract_all(HASHTAG)
    return pl.select(tags.list.unique().list.sort().alias("tags")).to_series()


def spaced(tags: pl.Expr) -> pl.Expr:
    """Put a space at each change of case: "#H1N1FluAtLSEToday" is "#H1N1 Flu At LSE Today".

    The plural of an abbreviation, as in "#MPs", stays whole.
    """
    return tags.str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2").str.replace_all(
        r"([\p{Lu}\p{N}])(\p{Lu}(?:[\p{Ll}--s]|s\p{Ll}))", "$1 $2"
    )


def words(tags: pl.Expr) -> pl.Expr:
    """Return each hashtag's words, cut at underscores, digits and changes of case or script."""
    return spaced(tags).str.extract_all(r"[\p{LC}\p{M}]+|[\p{Lo}\p{Lm}\p{M}]+|\p{N}+")


def split_by_use(vocabulary: pl.DataFrame) -> pl.Series:
    """Return the pieces of each token in `raw`, which is used `uses` times.

    A hashtag becomes "#" and its `words`. A much used one is also cut into words that the same
    texts spell out: "#snowday" is "snow day".
    """
    raw = pl.col("raw")
    is_tag = raw.str.contains("^#.")
    cut = pl.when(is_tag).then(pl.concat_list(pl.lit("#"), words(pl.when(is_tag).then(raw))))
    table = vocabulary.with_columns(
        pieces=cut.fill_null(pl.concat_list(raw)), lower=raw.str.to_lowercase()
    )
    known = set(table.filter(~is_tag, pl.col("uses") > 1)["lower"])
    is_a_word = pl.col("lower").str.slice(1).is_in(known)
    common = table.filter(is_tag, is_a_word | (pl.col("uses").sum().over("lower") >= _MIN_USES))
    if common.is_empty():
        return table["pieces"]
    # Of "#NewYork" and "#newyork", the one that shows its words speaks for both.
    fullest = dict(common.sort(pl.col("pieces").list.len(), "raw").select("lower", "pieces").rows())
    recut = {tag: _recut(tag[1:], pieces, known) for tag, pieces in fullest.items()}
    pieces = pl.col("lower").replace_strict(recut, default=None, return_dtype=pl.List(pl.String))
    return table.select(pieces.fill_null(pl.col("pieces"))).to_series()


def _recut(name: str, pieces: list[str], known: Set[str]) -> list[str]:
    if name in known and name.isalpha():
        return ["#", "".join(pieces[1:])]
    return [part for piece in pieces for part in _parts(piece, known, _MAX_PARTS) or [piece]]


def _parts(run: str, known: Set[str], most: int) -> list[str]:
    """Return known words that make up the run, longest first, or nothing if there are none."""
    if run.lower() in known:
        return [run]
    if most > 1 and len(run) <= _MAX_LETTERS:
        for cut in range(len(run) - _MIN_PART, _MIN_PART - 1, -1):
            if run[:cut].lower() in known and (rest := _parts(run[cut:], known, most - 1)):
                return [run[:cut], *rest]
    return []
