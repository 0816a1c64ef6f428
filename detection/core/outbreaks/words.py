"""The words by which texts about a disease are read, from each language's `outbreaks.toml`."""

from functools import cache

import polars as pl

from detection.core.aliases import in_language
from detection.core.keywords import matcher_of
from detection.core.languages import folders

_KINDS = ("report", "firm", "doubt", "background", "wider")


@cache
def listed(kind: str) -> list[str]:
    """Return the words that any language lists under this entry."""
    languages = folders.supported().values()
    return [word for each in languages for word in split(each.outbreak_words.get(kind, ""))]


def split(entry: str) -> list[str]:
    return [word.strip() for word in entry.split("|") if word.strip()]


def kinds(texts: pl.Series) -> pl.DataFrame:
    """Return whether each text `is_report` of illness, `is_firm`, `is_background` and `is_wider`.

    Background is research, history, travel rules, aid and denials. Such a text is no report,
    whatever else it says. A firm report tells of an outbreak or a confirmed case, without doubt.
    """
    found = matcher_of(dict(enumerate(map(_aliases, _KINDS)))).match(texts)
    report, firm, doubt, background, wider = (
        pl.int_range(len(texts)).is_in(found.filter(group_id=kind)["row"].implode())
        for kind in range(len(_KINDS))
    )
    return pl.select(
        is_report=(report | firm) & ~background,
        is_firm=firm & ~doubt & ~background,
        is_background=background,
        is_wider=wider,
    )


def _aliases(kind: str) -> list[str]:
    return [
        in_language(word, code)
        for code, language in folders.supported().items()
        for word in split(language.outbreak_words.get(kind, ""))
    ]
