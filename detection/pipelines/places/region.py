"""The region that an installation follows, and the user's own gazetteer."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

import polars as pl
from django.db import transaction
from django.db.models import Count, Max

from detection.core.errors import UserError, printable
from detection.core.geo import spelling
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.scope import Scope, look_up, look_up_stored
from detection.models.gazetteer import FollowedPlace, OwnPlace
from detection.sources.files.input_file import InputFile
from detection.sources.gazetteer import world
from detection.sources.own_places import SCHEMA, read_places

MAX_PLACES = 100
MAX_KEYWORDS = 50
MAX_KEYWORD_CHARACTERS = 100


@dataclass(frozen=True)
class Stored:
    """What the database says of places. Equal values share one `Scope`."""

    followed: tuple[tuple[str, tuple[str, ...]], ...]
    own_edition: tuple[int, int | None]
    own: pl.DataFrame = field(compare=False)

    @classmethod
    def load(cls) -> "Stored":
        followed = FollowedPlace.objects.order_by("id").values_list("name", "keywords")
        count, last = OwnPlace.objects.aggregate(Count("id"), Max("id")).values()
        places = tuple((name, tuple(words)) for name, words in followed)
        return cls(places, (count, last), _own_places(count, last))

    def scope(self) -> Scope:
        return _scope(self)


def load_scope(
    names: Sequence[str] | None = None, region: Mapping[str, Sequence[str]] | None = None
) -> Scope:
    """Return the scope of these places and of a `snapshot`, or else of the installation's region.

    A name that is not known is a `UserError`. The result makes no queries.
    """
    stored = Stored.load()
    if names is not None:
        places = dict.fromkeys(full_names(names), ()) | dict(region or {})
        stored = replace(stored, followed=tuple((n, tuple(words)) for n, words in places.items()))
    return stored.scope()


def full_names(names: Sequence[str]) -> list[str]:
    """Return the full name of the place that each stored name is taken to mean."""
    gazetteer = _gazetteer(Stored.load())
    return [gazetteer.label(look_up_stored(name, gazetteer)) for name in names]


def snapshot() -> dict[str, list[str]]:
    """Return the region's places as they are now, each with its keywords."""
    return dict(FollowedPlace.objects.order_by("id").values_list("name", "keywords"))


@transaction.atomic
def follow(name: str, keywords: Sequence[str] = ()) -> FollowedPlace:
    """Add a place to the region, or more keywords to a place that is in it."""
    gazetteer = _gazetteer(Stored.load())
    place, _ = FollowedPlace.objects.get_or_create(name=gazetteer.label(look_up(name, gazetteer)))
    words = [word.strip() for word in keywords if word.strip()]
    for word, key in zip(words, spelling.keys(pl.Series(words, dtype=pl.String)), strict=True):
        if not key or len(word) > MAX_KEYWORD_CHARACTERS or printable(word) != word:
            raise UserError(printable(f'"{word[:40]}" is not a word, a short phrase or a hashtag'))
    place.keywords = list(dict.fromkeys([*place.keywords, *words]))
    if len(place.keywords) > MAX_KEYWORDS or FollowedPlace.objects.count() > MAX_PLACES:
        raise UserError(f"a region has up to {MAX_PLACES} places, of {MAX_KEYWORDS} keywords each")
    place.save()
    return place


def unfollow(name: str) -> str:
    """Take a place out of the region, and return its full name."""
    typed, names = name.strip().casefold(), FollowedPlace.objects.values_list("name", flat=True)
    alike = [each for each in names if f"{each.casefold()},".startswith(f"{typed},")]
    if len(alike) == 1:
        label = alike[0]
    else:
        gazetteer = _gazetteer(Stored.load())
        label = gazetteer.label(look_up(name, gazetteer))
    if not FollowedPlace.objects.filter(name=label).delete()[0]:
        raise UserError(f"{label} is not one of the region's places")
    return label


def followed() -> list[tuple[FollowedPlace, bool]]:
    """Return the region's places, each with whether the gazetteer still has it."""
    scope = load_scope()
    known = set(map(scope.gazetteer.label, scope.ids))
    return [(place, place.name in known) for place in FollowedPlace.objects.order_by("id")]


@transaction.atomic
def import_places(file: InputFile, *, replace: bool = False) -> int:
    """Store a gazetteer's places, in place of those of the same name and spot. Return how many."""
    read = read_places(file)
    kept = read.clear() if replace else Stored.load().own
    places = pl.concat([kept, read]).unique(
        ["name", "lon", "lat"], keep="last", maintain_order=True
    )
    # New ids for all, so that the last id tells every process that the places have changed.
    OwnPlace.objects.all().delete()
    OwnPlace.objects.bulk_create((OwnPlace(**row) for row in places.to_dicts()), batch_size=5000)
    return len(read)


@lru_cache(maxsize=1)
def _own_places(count: int, last_id: int | None) -> pl.DataFrame:
    rows = OwnPlace.objects.order_by("id").values_list(*SCHEMA) if count else []
    return pl.DataFrame(list(rows), SCHEMA, orient="row")


def _gazetteer(stored: Stored) -> Gazetteer:
    return _with_own_places(replace(stored, followed=()))


@lru_cache(maxsize=1)
def _with_own_places(stored: Stored) -> Gazetteer:
    return world().with_places(stored.own)


@lru_cache(maxsize=16)
def _scope(stored: Stored) -> Scope:
    gazetteer, ids, words = _gazetteer(stored), [], []
    for name, keywords in stored.followed:
        # A place that has since left the gazetteer must not stop imports. `region` shows it.
        with suppress(UserError):
            ids.append(look_up_stored(name, gazetteer))
            words += [(ids[-1], word) for word in keywords]
    return Scope(gazetteer, ids, words)
