"""Which of a filter's models a text is for."""

from enum import IntEnum

import polars as pl

from detection.core.text import arabic, english


class Language(IntEnum):
    ENGLISH = 0
    ARABIC = 1
    OTHER = 2


# Common in Spanish, Portuguese, French, Italian, German, Dutch, Indonesian, Tagalog or Turkish.
_OTHER_WORDS = """
    de la el en que los las del por para una un es se lo al como pero muy mi tengo estoy esta hoy y
    todos mis con sus dos das em um uma com na nos eu estou meu minha mais foi le les
    des du et est je pas une dans pour sur avec qui au ce il elle nous vous suis di che
    della nel sono gli ho anche dei alla der und ist ich nicht ein eine mit auf zu den von
    habe het een ik niet op voor zijn yang ini itu tidak dari aku saya untuk ada ang
    ng sa mga ako ko naman lang po ay bir bu ile
"""


def marks(words: pl.Series) -> pl.DataFrame:
    """Return, for each token, whether it `is_word` and speaks for `arabic`, `english` or `other`.

    Function words speak for their language. So does any word with a letter that English lacks.
    """
    word = pl.col("word")
    is_arabic, is_english = arabic.is_arabic(word), word.is_in(english.STOP_WORDS)
    is_foreign = word.is_in(_OTHER_WORDS.split()) | word.str.contains(r"[\p{L}--a-z]")
    return words.to_frame("word").select(
        is_word=word.str.contains(r"\p{L}{2}"),
        arabic=is_arabic,
        english=is_english,
        other=is_foreign & ~is_english & ~is_arabic,
    )
