"""Text to tokens, the one way that keywords, filters, sentiment and summaries all share."""

from dataclasses import replace

import polars as pl

from detection.core.text import arabic, scripts
from detection.core.text.numbered import Numbered
from detection.core.text.remembering import remembered

LINK = "🔗"
MENTION = "@"
BREAKS = list(".,;:!?\n")
# Every reader of text builds on these, so that all agree on where a word starts and ends.
WORD = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*"
HASHTAG = r"#\w+"
EMOJI = r"\p{Extended_Pictographic}"

_LINK = r"(?i-u:https?://|\bwww\.\w|\b[\w.-]+\.(?:com|org|net|co|uk|ly|be|me|io)/)\S*"
# A Mastodon or Bluesky handle ends in a host's name, unlike "@mum.sore throat".
_HOST = r"@[\w-]+(?:\.[\w-]+)+|(?:\.[a-z0-9-]+){2,}|\.(?:com|org|net|io|social)(?-u:\b)"
_MENTION = rf"@\w+(?:[\w-]*(?:{_HOST}))?"
_ENTITY = (
    r"&(?:amp;)*(?:amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|[mn]dash|hellip|#[0-9]+|#x[0-9a-fA-F]+);"
)
_TOKEN = rf"{WORD}|{EMOJI}|[@.,;:!?\n。、]"


def unless_ascii(text: pl.Expr) -> pl.Expr:
    """Return null for ASCII, which normalising is slow to leave unchanged."""
    return pl.when(text.str.len_bytes() != text.str.len_chars()).then(text)


def plain(text: pl.Expr) -> pl.Expr:
    """Return the text with styled letters made ordinary, and a mark for each link and mention.

    Arabic is tidied, but keeps its spelling: compare it after `arabic.fold`.
    """
    return (
        arabic.tidy(unless_ascii(text).str.normalize("NFKC"))
        .fill_null(text)
        .str.replace_all(_LINK, LINK)
        .str.replace_all(_MENTION, MENTION)
        .str.replace_all(_ENTITY, " ")
    )


def split(plain_text: pl.Expr) -> pl.Expr:
    """Return lower-case words, emoji, marks and sentence breaks.

    An apostrophe parts words, so "flu's" holds "flu" and "I'll" does not hold "ill".
    """
    return plain_text.str.to_lowercase().str.extract_all(_TOKEN)


def pieces(texts: pl.Series) -> Numbered:
    """Cut the texts at spaces, which no link, mention or token crosses, and make them `plain`.

    Four pieces in five of a batch of tweets are repeats, which then cost no pattern anything.
    """
    cut = Numbered.of(texts.str.split(" "))
    return replace(cut, distinct=pl.select(plain(pl.lit(cut.distinct))).to_series())


@remembered
def as_written(texts: pl.Series, word: str = WORD, *marks: str) -> Numbered:
    """Return each `plain` text's hashtags and words in their own case, and any of these marks.

    `word` may join `WORD`s, as at an apostrophe. No pattern may match a space.
    Chinese and Japanese are cut into words.
    """
    pattern = "|".join([HASHTAG, word, *marks])
    cut = pieces(texts)
    return scripts.segmented(cut.expanded(Numbered.of(cut.distinct.str.extract_all(pattern))))


def tokens_in(plain_pieces: Numbered) -> Numbered:
    parts = pl.select(split(pl.lit(plain_pieces.distinct))).to_series()
    return plain_pieces.expanded(Numbered.of(parts))


@remembered
def tokenise(texts: pl.Series) -> Numbered:
    return tokens_in(pieces(texts))


def one_a_row(tokens: pl.Series) -> pl.DataFrame:
    """Return `row` (the text's position) and `token` for every token, in order."""
    return tokens.to_frame("token").with_row_index("row").explode("token").drop_nulls("token")


def neighbour(column: pl.Expr, offset: int) -> pl.Expr:
    """In a `one_a_row` frame, the value `offset` tokens on, or null past the text's edge."""
    return pl.when(pl.col("row").shift(-offset) == pl.col("row")).then(column.shift(-offset))


def unigrams_and_bigrams(words: pl.DataFrame, name: str) -> pl.DataFrame:
    """Return `row` and `name`, once for each token and pair of neighbours in a `one_a_row` frame.

    A null token is left out, and parts its neighbours.
    """
    token = pl.col("token")
    grams = token, token + " " + neighbour(token, 1)
    return pl.concat(words.select("row", gram.alias(name)) for gram in grams).drop_nulls().unique()
