"""Which keyword groups each text mentions."""

from collections.abc import Iterable, Mapping

import polars as pl

from detection.core.arabic_keywords import HAS_ARABIC, ArabicMatcher
from detection.core.text import sentiment
from detection.core.text.tokens import plain, split, tokenise

# Aliases that stand for the lexicon scorer's verdict, not for words.
SENTIMENT_ALIASES = {
    "sentiment:positive": pl.col("positive") >= sentiment.VERY_STRONG,
    "sentiment:negative": pl.col("negative") >= sentiment.VERY_STRONG,
}
# Starts a phrase inside which the group's aliases do not count: "-hay fever" under "fever".
EXCEPT = "-"
_APOSTROPHE = "['’ʼ]"


class Matcher:
    """Finds every alias of every group in one pass over the text (Aho-Corasick).

    An alias matches as whole words, in any letter case, with or without its apostrophes, and
    inside hashtags. A phrase does not match across a sentence break. Aliases in Arabic
    go to `ArabicMatcher`.
    """

    def __init__(self, aliases_by_group: Mapping[int, Iterable[str]]) -> None:
        aliases = pl.DataFrame(
            [(group, alias) for group, names in aliases_by_group.items() for alias in names],
            schema={"group_id": pl.Int64, "alias": pl.String},
            orient="row",
        )
        is_sentiment = pl.col("alias").is_in(SENTIMENT_ALIASES.keys())
        self._sentiment_groups: list[tuple[int, str]] = aliases.filter(is_sentiment).rows()
        worded = aliases.filter(~is_sentiment).with_columns(
            pl.col("alias").str.strip_chars(" .!?:؟"),
            excepted=pl.col("alias").str.starts_with(EXCEPT),
        )
        worded = _with_numbers_respelt(worded)
        is_arabic = pl.col("alias").str.contains(HAS_ARABIC)
        self._arabic = ArabicMatcher(worded.filter(is_arabic))
        self._patterns = _patterns(worded.filter(~is_arabic))
        self._needles = pl.lit(self._patterns["pattern"].unique().implode()).first()

    def match(self, texts: pl.Series) -> pl.DataFrame:
        """Return `row` (the text's position), `group_id` and the text's `tokens`, once a match."""
        posts = (
            texts.to_frame("text")
            .with_row_index("row")
            .select("row", plain=plain(pl.col("text")))
            .with_columns(tokens=split(pl.col("plain")))
        )
        words = posts.select("row", words=pl.col("tokens").list.join(" "))
        words = pl.concat([words, _hashtag_words(posts)])
        found = [self._find(words), self._arabic.find(words)]
        if self._sentiment_groups:
            strengths = sentiment.strengths(posts["tokens"])
            found += [
                strengths.filter(SENTIMENT_ALIASES[alias]).select(
                    "row", group_id=pl.lit(group, pl.Int64)
                )
                for group, alias in self._sentiment_groups
            ]
        matches = pl.concat(found).unique().sort("row", "group_id")
        return matches.with_columns(posts["tokens"].gather(matches["row"]))

    def _find(self, posts: pl.DataFrame) -> pl.DataFrame:
        padded = " " + pl.col("words") + " "
        return (
            posts.select("row", pattern=padded.str.extract_many(self._needles, overlapping=True))
            .with_row_index("reading")
            .explode("pattern")
            .join(self._patterns, on="pattern")
            .group_by("reading", "row", "group_id")
            .agg(pl.col("hits").sum())
            .filter(pl.col("hits") > 0)
            .select("row", "group_id")
        )


def _with_numbers_respelt(aliases: pl.DataFrame) -> pl.DataFrame:
    """Give a word and its number both spellings: covid-19 and covid19."""
    respelt = (
        aliases.with_columns(pl.col("alias").str.replace_all(r"(\p{L})[ _-]?(\p{N})", spelling))
        for spelling in ("${1} ${2}", "${1}${2}")
    )
    return pl.concat([aliases, *respelt]).unique(maintain_order=True)


def _patterns(aliases: pl.DataFrame) -> pl.DataFrame:
    """Return each alias as it can stand in space-joined tokens, with a space on either side.

    `hits` is 1 for an alias. For an exception it takes away the aliases that stand inside it.
    """
    as_written = tokenise(aliases["alias"])
    no_apostrophe = tokenise(aliases["alias"].str.replace_all(_APOSTROPHE, ""))
    forms = (
        as_written.list.join(" "),
        no_apostrophe.list.join(" "),
        "#" + as_written.list.join(""),
    )
    patterns = pl.concat(
        aliases.select("group_id", "excepted", pattern=" " + form + " ") for form in forms
    ).unique()
    counted = patterns.filter(~pl.col("excepted")).select("group_id", "pattern")
    inside = pl.col("pattern").str.contains(pl.col("pattern_right"), literal=True)
    exceptions = (
        patterns.filter("excepted")
        .join(counted, on="group_id")
        .group_by("group_id", "pattern")
        .agg(hits=-inside.cast(pl.Int64).sum())
    )
    return pl.concat([counted.with_columns(hits=pl.lit(1, pl.Int64)), exceptions])


def _hashtag_words(posts: pl.DataFrame) -> pl.DataFrame:
    """Return each hashtag whole, split at case changes, and split at digits too."""
    tag = pl.col("tag")
    by_case = tag.str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2").str.replace_all(
        r"([\p{Lu}\p{N}])(\p{Lu}\p{Ll})", "$1 $2"
    )
    by_digit = pl.col("by_case").str.replace_all(r"(\p{N}+)", " $1 ")
    used = (
        posts.select("row", tag=pl.col("plain").str.extract_all(r"#\w+"))
        .explode("tag")
        .drop_nulls()
    )
    readings = (
        used.select(tag.unique())
        .with_columns(by_case=by_case)
        .select(
            tag,
            words=pl.concat_str(
                tag.str.to_lowercase(),
                split(pl.col("by_case")).list.join(" "),
                split(by_digit).list.join(" "),
                separator=" . ",
            ),
        )
    )
    return used.join(readings, on="tag").select("row", "words")
