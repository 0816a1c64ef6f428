"""Arabic: telling it from other text, one spelling for each word, stems and stop words."""

import polars as pl

from detection.core.languages import folders

_LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهويء"
_DIACRITICS = [*range(0x610, 0x61B), *range(0x64B, 0x660), 0x670, *range(0x6D6, 0x6EE)]
_TATWEEL = "ـ"
_TIDIED = {
    **dict.fromkeys([*map(chr, _DIACRITICS), _TATWEEL], ""),
    **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)},
    **dict(zip("،؛؟۔", ",;?.", strict=True)),
}
# Hamza's seats, final ya and ta marbuta, and the Persian letters of some keyboards and dialects.
_VARIANTS = dict(zip("أإآٱىیئؤةۃہھکگڤپچ", "اااايييوههههكقفبج", strict=True))
# No word doubles an alef or trebles a letter. Polars' patterns have no back-references.
_STRETCHED = "|".join(f"({letter}){letter}{{{1 if letter == 'ا' else 2},}}" for letter in _LETTERS)
_ONCE = "".join(f"${{{number}}}" for number in range(1, len(_LETTERS) + 1))


def is_arabic(text: pl.Expr) -> pl.Expr:
    """Return whether most of the text's words are in Arabic script.

    Links and mentions are not words. Persian and Urdu share the script, and count as Arabic.
    """
    some = pl.when(text.str.contains("[ء-ي\ufb50-\ufefc]")).then(text)
    arabic = some.str.count_matches("[ء-ۓ\ufb50-\ufefc]+")
    other = some.str.replace_all(r"https?://\S+|@\w+", "").str.count_matches(
        r"[\p{L}--\p{Arabic}]{2,}"
    )
    return (arabic >= other).fill_null(False)


def tidy(text: pl.Expr) -> pl.Expr:
    """Drop diacritics and tatweel, and give digits and punctuation their ASCII forms.

    Words keep their spelling, so the result is fit to show. Every token has been through this.
    """
    return text.str.replace_many(_TIDIED)


def fold(tidy_text: pl.Expr) -> pl.Expr:
    """Give the variants of a letter one form, and write a stretched letter once."""
    return tidy_text.str.replace_many(_VARIANTS).str.replace_all(_STRETCHED, _ONCE)


def normalise(text: pl.Expr) -> pl.Expr:
    """Return the spelling to compare by. Other scripts pass unchanged."""
    return fold(tidy(text))


def stem(folded_word: pl.Expr) -> pl.Expr:
    """Strip a conjunction, the article with its preposition, and endings, leaving three letters.

    After the light10 stemmer of Larkey, Ballesteros and Connell (2007), which leaves two.
    """
    return folded_word.str.replace(
        r"^[وف]?(?:[بك]?ال|لل)(\w{2,})$|^و(\w{4,})$", "${1}${2}"
    ).str.replace(r"^([ء-ي]{3,}?)(?:ان)?(?:ات|ون|ين|يه|ت?(?:[هي]|ها|هم|كم|نا))?$", "${1}")


def roots(folded_words: pl.Series) -> pl.Series:
    """Return each word's root, by the ISRI stemmer (Taghva et al. 2005). Others pass unchanged."""
    distinct = folded_words.unique().drop_nulls()
    distinct = distinct.filter(distinct.str.contains("^[ء-ي]+$"))
    if distinct.is_empty():
        return folded_words
    # Imported here because it takes a second.
    from nltk.stem.isri import ISRIStemmer

    root_of = ISRIStemmer().stem
    return folded_words.replace(distinct, [root_of(word) for word in distinct])


def spellings(words: str) -> list[str]:
    """Return these words as they are written, and as they are folded."""
    return f"{words} {words.translate(str.maketrans(_VARIANTS))}".split()


def _words(text: str) -> frozenset[str]:
    """Return the words as written and as folded, alone and after the conjunction "and"."""
    written = spellings(text)
    return frozenset(written + [f"و{word}" for word in written]) - _NOT_AND


# Words of their own that look like "and" before a function word.
_NOT_AND = frozenset({"ولي", "وفد", "وعي", "وعد", "وكيل", "وصف", "وليه"})
STOP_WORDS = _words(" ".join(folders.supported()["ar"].words("stop_words")))
NEGATIONS = _words("لا لم لن ما ليس ليست لست غير بدون بلا مش مو مب موب ماني مفيش مافي ماكو")
