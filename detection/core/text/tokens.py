"""Text to tokens, the one way that keywords, filters, sentiment and summaries all share."""

import polars as pl

from detection.core.text import arabic

LINK = "🔗"
MENTION = "@"
BREAKS = list(".,;:!?\n")

_LINK = r"(?i-u:https?://|\bwww\.\w|\b[\w.-]+\.(?:com|org|net|co|uk|ly|be|me|io)/)\S*"
_MENTION = r"@\w+"
_ENTITY = r"&(?:amp|lt|gt|quot|apos|nbsp|#[0-9]+|#x[0-9a-fA-F]+);"
_TOKEN = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*|\p{Extended_Pictographic}|[@.,;:!?\n]"


def plain(text: pl.Expr) -> pl.Expr:
    """Return the text with styled letters made ordinary, and a mark for each link and mention.

    Arabic is tidied, but keeps its spelling: compare it after `arabic.fold`.
    """
    # Normalising is the dearest step, and changes nothing in ASCII.
    normalised = pl.when(text.str.contains(r"[^\x00-\x7f]")).then(text).str.normalize("NFKC")
    return (
        arabic.tidy(normalised)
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


def tokenise(texts: pl.Series) -> pl.Series:
    """Return the list of tokens of each text."""
    return pl.select(tokens=split(plain(pl.lit(texts)))).to_series()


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
