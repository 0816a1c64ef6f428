"""Which filters there are, and the version of each that is in use."""

from datetime import datetime

from detection.core.errors import UserError
from detection.core.filters.features import Recipe
from detection.core.filters.linear import Filter
from detection.core.method import Method
from detection.models import Classifier, KeywordGroup
from detection.pipelines.filters import shipped_filters
from detection.pipelines.filters.shipped_filters import EVENT, ILLNESS

OWN = "own-"


def names() -> list[str]:
    """Return the shipped filters, and the own filter of each other type that is watched."""
    used = KeywordGroup.objects.watched().values_list("event_type__filter_name", flat=True)
    return [ILLNESS, EVENT, *sorted(set(used) - {ILLNESS})]


def check_name(name: str) -> None:
    if name not in (known := names()):
        raise UserError(f"no filter is called {name!r}; there are {', '.join(known)}")


def recipe_of(name: str, method: Method | None = None) -> Recipe:
    """Only the event filter depends on the method."""
    if name == EVENT:
        return Recipe.BAYES if method and not method.is_best else Recipe.EVENT
    return Recipe.ILLNESS if name == ILLNESS else Recipe.GENERAL


def shipped_filter(name: str, method: Method | None = None) -> Filter:
    return Filter.from_bytes(shipped_filters.weights(name, recipe_of(name, method)))


def in_use(name: str, method: Method | None = None) -> Classifier:
    """Return the version in use. The first call stores the shipped one as that."""
    recipe = recipe_of(name, method)
    return Classifier.objects.get_or_create(
        name=name,
        recipe=recipe,
        is_in_use=True,
        defaults={"weights": shipped_filters.weights(name, recipe)},
    )[0]


def event_filter(method: Method) -> Filter:
    return in_use(EVENT, method).as_filter()


def put_in_use(version: Classifier, user_id: int | None, now: datetime | None) -> None:
    """Make it the version in use. The caller holds `Lock.POSTS`, and rematches."""
    Classifier.objects.filter(name=version.name, recipe=version.recipe).update(is_in_use=False)
    version.is_in_use, version.adopted_at, version.adopted_by_id = True, now, user_id
    version.save()
