"""What any script needs before its words can be compared: one spelling, and edges."""

from collections.abc import Callable
from functools import cache

import polars as pl

from detection.core.text.numbered import Numbered

_KANA = r"\p{Hiragana}\p{Katakana}ー"
CHINESE_OR_JAPANESE = rf"[\p{{Han}}{_KANA}]"
UNSPACED = rf"[{CHINESE_OR_JAPANESE}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}]"
# Letters that Unicode does not take apart, as people type them without the key.
PLAIN_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe", "ς": "σ"}
_KOREAN_PARTICLE = (
    "(?:에서|에게|한테|으로|이랑|부터|까지|처럼|보다|이나|이라|인가|인데|이다|이야|이에요|예요|입니다"
    "|[이가은는을를에의도만와과로랑나들])$"
)


def unaccented(lower_words: pl.Series) -> pl.Series:
    """Drop the accents of Latin, Greek and Cyrillic letters. The Russian й is a letter of its own.

    Other scripts' marks, such as Thai vowels and Japanese voicing, tell words apart, and stay.
    """
    marked = (lower_words.str.len_bytes() != lower_words.str.len_chars()).arg_true()
    if marked.is_empty():
        return lower_words
    bare = (
        lower_words[marked]
        .str.normalize("NFD")
        .str.replace_all("(и\u0306)|[\u0300-\u036f]", "${1}")
        .str.normalize("NFC")
        .str.replace_many(PLAIN_LETTERS)
    )
    return lower_words.clone().scatter(marked, bare)


def by_letter(tokens: Numbered) -> Numbered:
    """Make a token of each letter of an unspaced script, so that a word is found as a phrase.

    Korean is parted from the script before it, as in "covid에".
    """
    pattern = rf"{UNSPACED}\p{{M}}*|\p{{Hangul}}+|[^{UNSPACED}\p{{Hangul}}]+"
    is_cut = tokens.distinct.str.contains(rf"[{UNSPACED}\p{{Hangul}}]")
    return _cut(tokens, is_cut, lambda runs: runs.str.extract_all(pattern))


def without_particle(words: pl.Expr) -> pl.Expr:
    """Take one Korean particle off each word."""
    return words.str.replace(_KOREAN_PARTICLE, "")


def segmented(words: Numbered) -> Numbered:
    """Cut runs of Chinese and Japanese into words. A hashtag stays whole."""
    runs = words.distinct
    return _cut(words, runs.str.contains(CHINESE_OR_JAPANESE) & ~runs.str.starts_with("#"), _words)


def _cut(tokens: Numbered, is_cut: pl.Series, cut: Callable[[pl.Series], pl.Series]) -> Numbered:
    if not is_cut.any():
        return tokens
    parts = cut(tokens.distinct.filter(is_cut)).gather(
        pl.select(pl.when(is_cut).then(is_cut.cum_sum().clip(1) - 1)).to_series()
    )
    whole = pl.concat_list(pl.lit(tokens.distinct))
    return tokens.expanded(Numbered.of(pl.select(pl.lit(parts).fill_null(whole)).to_series()))


def _words(runs: pl.Series) -> pl.Series:
    """A run with kana is for MeCab (Kudo et al. 2004) with IPADIC, and any other for jieba."""
    has_kana = runs.str.contains(f"[{_KANA}]")
    found = [
        (_mecab() if is_japanese else _jieba())(run)
        for run, is_japanese in zip(runs, has_kana, strict=True)
    ]
    return pl.Series(found, dtype=pl.List(pl.String))


@cache
def _mecab() -> Callable[[str], list[str]]:
    import fugashi
    import ipadic

    tagger = fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} -Owakati")
    return lambda run: str(tagger.parse(run)).split()


@cache
def _jieba() -> Callable[[str], list[str]]:
    import rjieba

    return lambda run: list(rjieba.cut(run))
