"""What every search box does: find each typed word, spelt in any way that a keyword may be."""

import re
from collections.abc import Mapping
from typing import TypeVar

import polars as pl
from django import forms
from django.db.models import Func, TextField
from django.utils.translation import gettext_lazy as _

from detection.core.geo.place import Place
from detection.core.text.stems import holds_all
from detection.models.event import EventQuerySet
from eventsite.events.titles import group_name, place_name
from summaries.models import NewsLink

Key = TypeVar("Key")
MAX_SEARCH_CHARACTERS = 200


def search_field(help_text: str = "") -> forms.CharField:
    return forms.CharField(
        label=_("Search"), required=False, max_length=MAX_SEARCH_CHARACTERS, help_text=help_text
    )


def search_words(typed: str) -> list[str]:
    """People put a phrase in quotation marks, which the text that they want does not have."""
    return re.findall(r'[^\s"“”«»]+', typed[:MAX_SEARCH_CHARACTERS])


def found_among(texts: Mapping[Key, str], typed: str) -> list[Key]:
    """Return the keys of the texts that hold every typed word, in their order."""
    holds = holds_all(pl.Series(list(texts.values()), dtype=pl.String), search_words(typed))
    return [key for key, is_found in zip(texts, holds, strict=True) if is_found]


def found_events(events: EventQuerySet, typed: str) -> list[int]:
    """Return the ids of those with every word in their title, terms, names or shown headlines.

    A group and a place are also found by the names that the reader sees.
    """
    terms = Func(
        "summary__terms",
        template="jsonb_path_query_array(%(expressions)s, '$[*].text')::text",
        output_field=TextField(),
    )
    rows = events.values_list(
        "id", "group__name", "summary__place", "summary__title", "area__name", terms
    )
    texts: dict[int, str] = {}
    for event_id, group, stored_place, *said in rows:
        if group:
            said += [group, group_name(group)]
        if place := stored_place and Place(**stored_place):
            said += [place.full_name, place.arabic_name, place_name(place)]
        texts[event_id] = "\n".join(filter(None, said))
    links = NewsLink.objects.shown().filter(summary__in=events.values("id"))
    for event_id, headline in links.values_list("summary", "article__title"):
        texts[event_id] = f"{texts.get(event_id, '')}\n{headline}"
    return found_among(texts, typed)
