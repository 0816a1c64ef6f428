"""A stored title as the reader gets it, with its group and its place in their language."""

import re

from django.utils.text import capfirst
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from detection.core.geo.local_names import Named, name_in
from detection.core.geo.place import Place
from detection.core.geo.precision import LOCAL
from detection.core.languages import folders
from detection.models import Event
from summaries.core import titles


def place_name(place: Named) -> str:
    return name_in(place, _reader().code)


def group_name(group: str) -> str:
    return folders.group_name(group, _reader().code)


def what_was_counted(event: Event) -> str:
    """Return the group and the area whose count rose, and how many others rose with it."""
    if event.scope != Event.Scope.CLUSTER:
        return _group_and_area(event)
    figures = {"title": _group_and_area(event), "count": len(event.neighbour_ids)}
    return (
        ngettext(
            "%(title)s and %(count)s nearby area",
            "%(title)s and %(count)s nearby areas",
            len(event.neighbour_ids),
        )
        % figures
    )


def _group_and_area(event: Event) -> str:
    if _reader().code == folders.ENGLISH or event.is_official or not event.group:
        return str(event)
    area = _("Everywhere") if event.area.is_everywhere else event.area.name
    return f"{capfirst(group_name(event.group.name))} ({area})"


def for_reader(title: str, what: str, group: str | None, place: Place | None) -> str:
    """Return "Grippe à Londres" for "Flu in London". The posts' own words stay as they are.

    A title with no `what`, such as the paper's, is a list of terms and is left alone.
    """
    language = _reader()
    if language.code == folders.ENGLISH or not what:
        return title
    said = _what(what, group or "")
    if not (place and (where := titles.where_in(title, what))):
        return said
    town, comma, land = where.name.partition(", ")
    is_place = town in (place.name, place.arabic_name)
    name = place_name(place) + comma + land if is_place else where.name
    if not where.is_there:
        return f"{said} ({name})"
    return language.title(said, name, is_wide=is_place and place.precision not in LOCAL)


def _what(what: str, group: str) -> str:
    """A longer phrase follows the group in brackets, since "bird flu" is more than flu."""
    english, name = folders.group_name(group, folders.ENGLISH).lower(), group_name(group)
    english = english if english in what.lower() else group.lower()
    if what.lower() == titles.TALK_OF.lower() + english:
        return _("Talk of %(disease)s") % {"disease": name}
    if what.lower() == english:
        return capfirst(name)
    first, *second = titles.parts_of(what)
    if name.lower() != english and re.search(rf"(?i)\b{re.escape(english)}", first):
        is_longer = len(first.split()) > len(english.split())
        first = f"{capfirst(name)} ({first})" if is_longer else capfirst(name)
    return _("%(one)s and %(other)s") % {"one": first, "other": second[0]} if second else first


def _reader() -> folders.Language:
    known = folders.supported()
    return known.get((get_language() or "").partition("-")[0], known[folders.ENGLISH])
