"""What the menus of areas, places and keyword groups offer."""

from collections import Counter
from collections.abc import Iterable, Mapping

from django.db.models import Func, TextField

from detection.models import EVERYWHERE, Area, Event, KeywordGroup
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


def groups(*, only_counted: bool = False) -> Iterable[Mapping[str, object]]:
    watched = KeywordGroup.objects.counted() if only_counted else KeywordGroup.objects.watched()
    return watched.order_by("event_type__name", "name").values("name", "event_type__name")
