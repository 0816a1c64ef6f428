"""Word classes: person, tense, negation, and the words of news, advice, illness and incidents."""

from functools import cache

import polars as pl

from detection.core.languages import folders
from detection.core.text.stems import folded, stems

SUBJECT = "subject"
SENTENCE_ENDS = ("stop", "question")
_GRAMMAR = "grammar"


def classes(tokens: pl.Series, token_stems: pl.Series, section: str) -> pl.Series:
    """Return the class of each folded token, in the grammar or this section of `cues.toml`."""
    by_word, by_stem = _lexicon(section)
    bare = tokens.str.strip_prefix("و").str.replace(r"^\d+$", "0")
    return pl.select(
        pl.coalesce(
            pl.lit(keys).replace_strict(known, default=None, return_dtype=pl.String)
            for keys, known in ((tokens, by_word), (bare, by_word), (token_stems, by_stem))
        )
    ).to_series()


@cache
def _lexicon(section: str) -> tuple[dict[str, str], dict[str, str]]:
    cues = [language.cues() for language in folders.supported().values()]
    listed = pl.DataFrame(
        [
            (part, name, word)
            for part in (_GRAMMAR, section)
            for name in cues[0][part]
            for sections in cues
            for word in sections.get(part, {}).get(name, "").split()
        ],
        schema=["part", "name", "word"],
        orient="row",
    ).reverse()
    stemmed = listed.filter(pl.col("part") != _GRAMMAR)
    return (
        dict(zip(folded(listed["word"]), listed["name"], strict=True)) | {"\n": "stop"},
        dict(zip(stems(stemmed["word"]), stemmed["name"], strict=True)),
    )
