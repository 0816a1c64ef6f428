"""An event told in one line: what happened, where, and the posts that could say it."""

from dataclasses import dataclass, replace

import polars as pl

from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.place import Place, full_names_around
from detection.core.geo.precision import Precision
from detection.core.geo.scene import Scene
from summaries.core import titles
from summaries.core.gist import Gist


@dataclass(frozen=True)
class Account:
    what: str
    title: str
    place: Place | None
    lies_in: list[str]
    quotes: list[int]  # Positions in the gist.


def account(
    gist: Gist, texts: pl.Series, scene: Scene | None, gazetteer: Gazetteer, *, otherwise: str
) -> Account:
    """`otherwise` is what happened if the posts have no keyword and share no word."""
    if scene is None:
        what = gist.what([]) or titles.what([otherwise], texts.clear())
        return Account(what, titles.title(what, None), None, [], gist.quotes(what, []))
    place = Place.of(scene.place_id, gazetteer)
    lies_in, names = full_names_around(scene.place_id, gazetteer), [place.name, *scene.names]
    what = gist.what(names + lies_in) or titles.what([otherwise], texts.clear())
    preposition = titles.preposition_for(names, texts) if scene.is_abroad else "in"
    said = replace(place, name=scene.town.title(), arabic_name=None) if scene.town else place
    title = titles.title(what, said, preposition)
    return Account(what, title, place, lies_in, gist.quotes(what, names))


def bare_account(
    keyword: str, texts: pl.Series, scene: Scene | None, gazetteer: Gazetteer
) -> Account:
    """Tell a weak alarm by its keyword and its place. No one of its posts stands for the rest."""
    what = titles.what([keyword], texts)
    if scene is None:
        return Account(what, titles.title(what, None), None, [], [])
    place, lies_in = (
        Place.of(scene.place_id, gazetteer),
        full_names_around(scene.place_id, gazetteer),
    )
    return Account(what, titles.title(what, place), place, lies_in, [])


def name_in_news(scene: Scene | None, gazetteer: Gazetteer) -> str:
    """Return the place to look for in headlines. A country is too wide to pick one out."""
    place = scene and Place.of(scene.place_id, gazetteer)
    return place.name if place and place.precision != Precision.COUNTRY else ""
