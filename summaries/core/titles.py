"""An event's title: "Earthquake in Napa", "Asthma and smog in London"."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import polars as pl

from detection.core.geo.place import Place
from detection.core.geo.precision import Precision
from summaries.core.reading import is_bounded_by_full_words

TERMS_IN_TITLE = 4
MOST_WORDS = 12
TALK_OF = "Talk of "  # Before a disease that is discussed, and not reported.
_WITH_ARTICLE = re.compile(
    r"^United |Republic|(?:Islands|Area|lands|Philippines|Bahamas|Gambia|Maldives|Middle East)$"
)
_USUAL_PREPOSITION = 0.25
_AND, _ARABIC_AND = " and ", " و"


class Where(NamedTuple):
    name: str
    is_there: bool  # False after "to" or "from".


def what(parts: Sequence[str], texts: pl.Series) -> str:
    """Join what happened into one phrase, with the capitals that these texts give it."""
    joint = _ARABIC_AND if all(map(_is_arabic, parts)) else _AND
    written = [as_written(part, texts) for part in parts]
    said = (" " if _is_one_phrase(written, texts) else joint).join(written)
    opening = said.split(" ")[0]
    return said[:1].upper() + said[1:] if opening.islower() else said


def _is_one_phrase(parts: Sequence[str], texts: pl.Series) -> bool:
    """Whether most texts with the second part have it just after the first: "flu-like illness"."""
    if len(parts) < 2:
        return False
    lower = texts.str.to_lowercase().str
    together, second = (
        lower.contains(" ".join(words).lower(), literal=True).sum() for words in (parts, parts[1:])
    )
    return 2 * together > second


def parts_of(what: str) -> list[str]:
    """Return the one or two things that `what` joined. In Arabic, "and" is part of a word."""
    return what.split(_AND, 1)


def title(
    what: str, place: Place | None, preposition: str = "in", *, is_one_name: bool = False
) -> str:
    """Return the title that is stored: in English, unless what happened is in Arabic.

    A long one loses its second part and then its place, so that it never stops in mid-phrase.
    If `what` is one name, as "hand, foot and mouth disease" is, nothing is cut.
    """
    if place is None:
        return what
    if _is_arabic(parts_of(what)[0]):
        where = f"في {place.arabic_name or place.name}"
    else:
        article = "the " if _WITH_ARTICLE.search(place.name) else ""
        is_wide = place.precision in (Precision.REGION, Precision.COUNTRY)
        where = f"{preposition} {article * is_wide}{place.name}"
    options = (f"{said} {where}" for said in (what, parts_of(what)[0]))
    return next((said for said in options if is_one_name or len(said.split()) <= MOST_WORDS), what)


def where_in(title: str, what: str) -> Where | None:
    """Return the place that a stored title names, which may be a town in the event's own."""
    first, *second = map(re.escape, parts_of(what))
    ending = rf"(?:{_AND}{''.join(second)})? (in|to|from|في) (?:the )?(.+)"
    found = re.fullmatch(first + ending, title)
    return Where(found[2], found[1] not in ("to", "from")) if found else None


def preposition_for(names: Sequence[str], texts: pl.Series) -> str:
    """Return the word that texts put before a far place: refugees "from" it, or "to" it."""
    pattern = rf"(?i)(\w+) (?:the )?(?:{'|'.join(map(pl.escape_regex, names))})\b"
    before = Counter(texts.str.extract(pattern).drop_nulls().str.to_lowercase())
    best = max(("in", "from", "to"), key=before.__getitem__)
    return best if before[best] >= _USUAL_PREPOSITION * before.total() else "in"


def as_written(phrase: str, texts: pl.Series) -> str:
    """Return the phrase as most texts write it, in whole words: "MERS", "PG&E", "COVID-19"."""
    words = r"(?:\.?[ -]|['’])".join(pl.escape_regex(word.strip(".")) for word in phrase.split())
    parts = pl.col("text").str.extract_groups(
        rf"(?i)(?<before>[\w,] )?\b(?<form>(?:\w+[&-])?{words}(?:[&-]\w+)?)\b"
    )
    lower, upper = (pl.col("text").str.count_matches(rf"\b\p{{{c}}}\w{{3}}") for c in ("Ll", "Lu"))
    uses = texts.to_frame("text").select(parts.struct.unnest(), is_plain=lower > upper)
    if (uses := uses.drop_nulls("form")).is_empty():
        return (
            " ".join(as_written(word, texts) for word in phrase.split())
            if " " in phrase
            else phrase
        )
    usual = _commonest(uses["form"].str.to_lowercase())
    uses = uses.filter(pl.col("form").str.to_lowercase() == usual)
    # A capital says nothing at the start of a sentence, or In A Headline Like This.
    telling = uses.filter("is_plain", pl.col("before").is_not_null())["form"]
    by_word = zip(*(form.split(" ") for form in uses["form"]), strict=True)
    return " ".join(
        _capitals(forms, [form.split(" ")[position] for form in telling])
        for position, forms in enumerate(by_word)
    )


def _capitals(forms: Sequence[str], telling: Sequence[str]) -> str:
    """A word is an acronym if most of its `forms` are, and a name if most `telling` ones are."""
    acronyms = [form for form in forms if re.search(r"\w[A-Z]", form)]
    return _commonest(acronyms if 2 * len(acronyms) > len(forms) else telling or [forms[0].lower()])


def _commonest(forms: Iterable[str]) -> str:
    return Counter(sorted(forms, reverse=True)).most_common(1)[0][0]


def _is_arabic(text: str) -> bool:
    return any("ء" <= letter <= "ي" for letter in text)


def tnt_title(series_name: str, terms: Sequence[str]) -> str:
    """Return a title from the paper's terms, which overlap.

    A word gives its place to a phrase that holds it, and a term that repeats a word is left out.
    So is one that begins or ends with a stop word.
    """
    terms = [term for term in terms if is_bounded_by_full_words(term)]
    in_name = set(series_name.lower().split())
    phrases = [term for term in terms if " " in term and not in_name.issuperset(term.split())]
    shown: list[str] = []
    for term in terms:
        fullest = next((phrase for phrase in phrases if term in phrase.split()), term)
        new_words = set(fullest.split()) - in_name
        if new_words and new_words.isdisjoint(" ".join(shown).split()):
            shown.append(fullest)
    return f"{series_name}: {', '.join(shown[:TERMS_IN_TITLE])}" if shown else series_name
