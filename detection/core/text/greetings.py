"""Posts that only mark a holiday, such as "Happy New Year"."""

import re
from collections.abc import Iterable

import polars as pl

from detection.core.text.stems import content_stems
from detection.core.text.tokens import tokenise

_NAMING_SHARE, _SUBJECT_SHARE = 0.5, 0.25
_LEAST_LETTERS = 3
# What people leave out of "New Year's Day (observed)" and "Easter Monday".
_UNSAID = re.compile(r"\(.*?\)|['\u2019]s\b|\b(day|eve|sunday|monday)\b", re.IGNORECASE)


def only_mark_holiday(texts: pl.Series, holiday_names: Iterable[str]) -> bool:
    """Whether over half of the texts name one of these holidays, and they share nothing else.

    The word just before the name is taken for a greeting. Any other word in a quarter of the texts
    is a subject, so a fire at a Christmas market is still an event.
    """
    names = (re.findall(r"\w+", _UNSAID.sub("", name)) for name in holiday_names)
    said = {r"\W*".join(words) for words in names if len("".join(words)) >= _LEAST_LETTERS}
    if not said:
        return False
    greeting = rf"(?i)\w*\s*({'|'.join(sorted(said, reverse=True))})(['\u2019]?s)?(\s*(day|eve)\b)?"
    if texts.str.contains(greeting).sum() <= _NAMING_SHARE * len(texts):
        return False
    tokens = tokenise(texts.str.replace_all(greeting, " "))
    stems = content_stems(tokens.distinct).gather(tokens.at)
    words = pl.DataFrame({"row": tokens.rows, "stem": stems}).drop_nulls().unique()
    return not (words["stem"].unique_counts() >= _SUBJECT_SHARE * len(texts)).any()
