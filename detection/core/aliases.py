"""How an alias is written: its words, and the signs that say how to match them."""

import re

# Starts a phrase inside which the group's aliases do not count: "-hay fever" under "fever".
EXCEPT = "-"
# Stands for any letters at the start or end of a word: "grippe*" finds "Grippewelle".
WILDCARD = "*"
# Starts an alias that belongs to one language: "fr:toux".
LANGUAGE = r"^([a-z]{2}|fil):(\S.*)"
# Starts an alias that stands for the lexicon scorer's verdict, not for words.
SENTIMENT = "sentiment:"


def in_language(alias: str, code: str) -> str:
    """Return the alias as it is stored. An exception or a verdict holds in every language."""
    return alias if alias.startswith((EXCEPT, SENTIMENT)) else f"{code}:{alias}"


def without_language(alias: str) -> str:
    return re.sub(LANGUAGE, r"\2", alias)


def plain_words(aliases: list[str]) -> list[str]:
    """Return the distinct words and phrases that the aliases look for, without any sign."""
    worded = (alias for alias in aliases if not alias.startswith((EXCEPT, SENTIMENT)))
    return list(dict.fromkeys(without_language(alias).replace(WILDCARD, "") for alias in worded))
