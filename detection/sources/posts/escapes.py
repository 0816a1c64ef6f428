"""Undoing what tools do to a post's text when they write it down."""

import codecs
import html
import re
import warnings
from html.entities import html5

import polars as pl

from detection.sources.networks.twitter import ENTITIES
from detection.sources.tables import cells
from detection.sources.tables.columns import fold

# A column that gives away which tool wrote a table, and so how its text is escaped.
_TWARC = {"twarcversion", "publicmetricsretweetcount"}
# The columns that export_posts writes together, and those of a file of rejected rows.
_OURS = ({"isretweet", "precision", "area"}, {"reason", "unread"})
_WORDY = ("text", "full_text", "title", "place", "profile_location", "author", "author_name")

# Python's print of bytes. A text that was cut short has lost its closing quote.
_BYTES = r"""b'(?:[ -&(-\[\]-~]|\\.)*'|b"(?:[ !#-\[\]-~]|\\.)*"|b['"][ -~]*\\x[0-9a-f]{2}[ -~]*"""
# R's print of a character, or of bytes, that its locale lacks.
_R_CHARACTER = r"<U\+(?:000|00)?([0-9A-F]{4,6})>"
_R_BYTES = r"<[c-f][0-9a-f]>(?:<[89ab][0-9a-f]>)+"
_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,8});"
_MAY_BE_ESCAPED = r"""^b['"]|<U\+|><[89ab]|&[#A-Za-z0-9]+;"""


def unescaped(batch: pl.DataFrame, header: list[str]) -> pl.DataFrame:
    """Return the batch with its texts as their authors wrote them."""
    names = set(map(fold, header))
    if any(ours <= names for ours in _OURS):
        return batch.with_columns(cells.unguarded(pl.col("text", "place", "author", "lon", "lat")))
    if names & _TWARC:
        text = pl.col("text", "full_text").str.replace_all(r"\n", "\n", literal=True)
        batch = batch.with_columns(text.str.strip_chars())
    return batch.with_columns(_decoded(batch[name]) for name in _WORDY if batch[name].count())


def _decoded(texts: pl.Series) -> pl.Series:
    rows = texts.str.contains(_MAY_BE_ESCAPED).arg_true()
    if rows.is_empty():
        return texts
    some = texts[rows]
    # Nearly all have only Twitter's three entities, and need no Python.
    rare = some.str.replace_many(list(ENTITIES), [""]).str.contains(_MAY_BE_ESCAPED).arg_true()
    with warnings.catch_warnings(action="ignore"):  # Of unknown escapes.
        mended = pl.Series(map(_decoded_text, some[rare]), dtype=pl.String).replace("", None)
    return texts.clone().scatter(rows, some.str.replace_many(ENTITIES).scatter(rare, mended))


def _decoded_text(text: str) -> str:
    if re.fullmatch(_BYTES, text):
        inner = text[2:].removesuffix(text[1])
        text = (
            codecs.decode(inner, "unicode_escape", "ignore")
            .encode("latin-1", "replace")
            .decode(errors="replace")
        )
    text = re.sub(_R_CHARACTER, lambda found: chr(min(int(found[1], 16), 0x10FFFF)), text)
    text = re.sub(_R_BYTES, _from_r_bytes, text)
    text = re.sub(_ENTITY, _from_entity, text)
    # R may write an emoji as its two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "").strip()


def _from_r_bytes(found: re.Match[str]) -> str:
    try:
        return bytes.fromhex(re.sub("[<>]", "", found[0])).decode(errors="surrogatepass")
    except UnicodeError:
        return found[0]


def _from_entity(found: re.Match[str]) -> str:
    """`html.unescape` alone would also take the start of an unknown name, as in `&notes;`."""
    return html.unescape(found[0]) if "#" in found[0] else html5.get(found[0][1:], found[0])
