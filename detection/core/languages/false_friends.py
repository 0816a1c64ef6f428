"""Matches of an alias that is another word in the post's language, as "pain" is in French."""

import numpy as np
import polars as pl

from detection.core.languages import folders, frequencies, identify
from detection.core.text.numbered import Numbered
from detection.core.text.scripts import UNSPACED

# A word that a language uses this many times less than the alias's own does is only borrowed.
_BORROWED = 20
# Two languages seldom share a phrase, or a code such as "h1n1", by chance. In an unspaced script
# each letter is a token.
_IS_ONE_WORD = pl.col("words").list.join(" ").str.contains(rf"^[^ \d]+$|{UNSPACED}")


def standing(found: pl.DataFrame, words: Numbered, tags: pl.Series | None) -> pl.DataFrame:
    """Return `row` and `group_id` of the matches that stand, perhaps more than once.

    `found` also has the alias's `lang`, or null, and the `words` that it matched. A match falls
    if its post is not in that language, and it is a word of a language that the post is in.
    """
    pair, is_bound = ["row", "group_id"], pl.col("lang").is_not_null() & _IS_ONE_WORD
    sure = found.filter(~is_bound).select(pair)
    if (bound := found.filter(is_bound).join(sure, on=pair, how="anti")).is_empty():
        return sure
    spoken = _languages(bound["row"].unique(), words, tags)
    at_home = bound.select(*pair, spoken="lang").join(spoken, on=["row", "spoken"], how="semi")
    sure = pl.concat([sure, at_home.select(pair)])
    if (doubted := bound.join(at_home, on=pair, how="anti").with_row_index("match")).is_empty():
        return sure
    foreign = doubted.join(spoken, on="row").explode("words")
    share, own = _shares(foreign, "spoken"), _shares(foreign, "lang")
    strange = foreign.filter((share < frequencies.RAREST) | (_BORROWED * share < own))
    fallen = foreign.join(strange, on=["match", "spoken"], how="anti")
    return pl.concat([sure, doubted.join(fallen, on="match", how="anti").select(pair)])


def _languages(rows: pl.Series, words: Numbered, tags: pl.Series | None) -> pl.DataFrame:
    """Return `row` and `spoken` for each language that each of these posts may be in."""
    given = pl.Series([None] * len(rows), dtype=pl.String) if tags is None else tags[rows]
    by_tag = pl.DataFrame({"row": rows, "spoken": identify.tagged(given)})
    untagged = rows.filter(by_tag["spoken"].list.len() == 0)
    spoken = by_tag.explode("spoken").drop_nulls()
    if untagged.is_empty():
        return spoken
    texts = words.take(untagged.to_numpy())
    shares = frequencies.in_supported(frequencies.keys(texts.distinct))
    text, language = np.nonzero(identify.likely(texts.at, texts.edges, shares))
    codes = pl.Series(list(folders.supported()))
    return spoken.vstack(pl.DataFrame({"row": untagged[text], "spoken": codes[language]}))


def _shares(matched: pl.DataFrame, column: str) -> frequencies.Shares:
    """Return each word's share of the language in this column."""
    pairs = matched.select("words", column).unique()
    keys = frequencies.keys(pairs["words"].str.strip_prefix("#"))
    shares = np.zeros(len(pairs), np.float32)
    for code in pairs[column].unique():
        rows = (pairs[column] == code).arg_true().to_numpy()
        shares[rows] = frequencies.in_language(keys[rows], code)
    table = pairs.with_columns(share=shares)
    return matched.join(table, ["words", column], "left", maintain_order="left")["share"].to_numpy()
