"""What the menus of areas, places, keyword groups and owners offer."""

from collections import Counter
from collections.abc import Iterable, Mapping

from django.contrib.auth.models import User
from django.db.models import Func, TextField
from django.utils.translation import gettext as _

from detection.models import EVERYWHERE, Area, Event, KeywordGroup
from eventsite.events.event_filter import NO_OWNER
from eventsite.events.search import found_among
from summaries.models import Summary


def area_names() -> list[str]:
    return [EVERYWHERE, *Area.objects.on_map().order_by("name").values_list("name", flat=True)]


def places(areas: Iterable[str]) -> dict[str, str]:
    """Return the places in which events lie, by full name, each with its shortest clear name.

    One that shares its name with one of the `areas`, and with no other place, is left to that.
    """
    found = Summary.objects.filter(event__standing=Event.Standing.EVENT).values_list(
        Func("lies_in", function="unnest", output_field=TextField()), flat=True
    )
    short = {name: name.partition(", ")[0] for name in sorted(found.distinct(), key=str.casefold)}
    uses, taken = Counter(short.values()), set(areas)
    return {
        full_name: full_name if uses[name] > 1 else name
        for full_name, name in short.items()
        if uses[name] > 1 or name not in taken
    }


def found_areas(typed: str) -> list[str]:
    """Return the areas and places, as the menus have them, whose names hold the typed words."""
    names = {name: name for name in area_names()}
    texts = names | {full_name: full_name for full_name in places(names)}
    return found_among(texts | {EVERYWHERE: f"{EVERYWHERE} {_('Everywhere')}"}, typed)


def owners(user: User, chosen: str) -> dict[str, str]:
    """Return the reader first, then nobody, then all who own an event or were asked for."""
    own = {user.username: _("Mine"), NO_OWNER: _("Nobody")}
    names = User.objects.filter(triage__isnull=False).values_list("username", flat=True).distinct()
    offered = own | {name: name for name in sorted(names, key=str.casefold) if name not in own}
    is_offered = not chosen or chosen.casefold() in map(str.casefold, offered)
    return offered if is_offered else offered | {chosen: chosen}


def groups(*, only_counted: bool = False) -> Iterable[Mapping[str, object]]:
    watched = KeywordGroup.objects.counted() if only_counted else KeywordGroup.objects.watched()
    return watched.order_by("event_type__name", "name").values("name", "event_type__name")
