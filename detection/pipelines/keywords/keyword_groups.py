"""Storing keyword groups, and giving them their history."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from detection.core import keywords
from detection.core.aliases import without_language
from detection.core.filters import labelling
from detection.core.filters.linear import Filter
from detection.models import Classifier, EventType, Import, Installation, KeywordGroup
from detection.models.correction import Example
from detection.models.keyword_group import GroupChange
from detection.pipelines.alarms import series_limit
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.filters import classifiers, corrections
from detection.pipelines.filters.shipped_filters import ILLNESS
from detection.pipelines.keywords import group_copies, matches
from detection.sources.examples import read_examples
from detection.sources.files.input_file import InputFile
from detection.sources.keywords import GroupDefinition, read_keywords, shipped_groups

# Examples to train on; None for no filter; "as is" for a type's own, or its default if it is new.
FilterChoice = InputFile | None | Literal["as is", "illness"]
_ILLNESS_TYPE = "symptom"


@dataclass(frozen=True)
class KeywordReport:
    read: int
    changed: int
    dropped: int


def import_keywords(
    file: InputFile, *, noise_filter: FilterChoice = "as is", replace: bool = False
) -> KeywordReport:
    """Store the file's groups in place of any of the same name. `replace` drops all others."""
    definitions = read_keywords(file)
    with _rematching() as changed:
        _store(definitions, noise_filter, None)
        others = KeywordGroup.objects.watched().exclude(name__in=[d.name for d in definitions])
        dropped = list(others) if replace else []
        for group in dropped:
            _stop(group, None)
    return KeywordReport(len(definitions), len(changed) - len(dropped), len(dropped))


def save_groups(definitions: list[GroupDefinition], *, user_id: int | None) -> None:
    """Add, change or resume the groups of these names, and match every stored post again."""
    with _rematching():
        _store(definitions, "as is", user_id)


def add_shipped(*, user_id: int | None) -> int:
    """Watch every shipped group with all its aliases, and return how many groups that changed.

    A watched group keeps its type and its own aliases, and any that a person took out stay out.
    One that it has with no language, as the first release's were, gives way to the shipped one.
    """
    with _rematching() as changed:
        watched = {group.name: group for group in KeywordGroup.objects.watched()}
        merged = [_merged(new, watched.get(new.name)) for new in shipped_groups()]
        _store(merged, "as is", user_id)
    return len(changed)


def _merged(new: GroupDefinition, group: KeywordGroup | None) -> GroupDefinition:
    if group is None:
        return new
    removed = {alias for change in group.changes.all() for alias in change.removed}
    present = {*group.aliases, *map(without_language, group.aliases)}
    unwanted = removed - present
    added = [alias for alias in new.aliases if not {alias, without_language(alias)} & unwanted]
    replaced = {without_language(alias) for alias in added} - set(added)
    own = [alias for alias in group.aliases if alias not in replaced]
    aliases = list(dict.fromkeys(own + added))
    return GroupDefinition(group.event_type.name, group.name, aliases, group.is_counted)


def update_matches() -> None:
    """Match every stored post again, if another version of the matcher made the matches."""
    outdated = Installation.objects.exclude(matcher_version=keywords.VERSION)
    if outdated.exists():
        with locked(Lock.POSTS):
            if outdated.update(matcher_version=keywords.VERSION):
                matches.rematch(list(KeywordGroup.objects.watched().select_related("event_type")))


def stop_watching(group_id: int, *, user_id: int | None) -> None:
    """Remove the group's matches. Its aliases, history and labelled events stay."""
    with _rematching():
        for group in KeywordGroup.objects.watched().filter(id=group_id):
            _stop(group, user_id)


def watched_groups() -> list[KeywordGroup]:
    """Return the groups to match new posts with: the shipped ones, if there never were any."""
    if awaits_shipped():
        save_groups(shipped_groups(), user_id=None)
    return list(KeywordGroup.objects.watched().select_related("event_type"))


def awaits_shipped() -> bool:
    """Return whether the next posts will bring the shipped groups."""
    return not KeywordGroup.objects.exists() or Installation.load().has_unloaded_groups


def unload_shipped() -> None:
    """Stop watching the groups that an import brought, unless someone has changed any since."""
    loaders = Import.objects.filter(loaded_groups=True)
    watched = list(KeywordGroup.objects.watched())
    as_shipped = {(group.name, *group.aliases) for group in shipped_groups()}
    if loaders.exists() and {(group.name, *group.aliases) for group in watched} == as_shipped:
        for group in watched:
            _stop(group, None)
        group_copies.update()
        loaders.update(loaded_groups=False)
        Installation.objects.update(has_unloaded_groups=True)


@contextmanager
def _rematching() -> Iterator[list[KeywordGroup]]:
    """Hold the lock. At the end, rematch the groups that changed, and put them in the list."""
    changed: list[KeywordGroup] = []
    with locked(Lock.POSTS):
        before = _fingerprints()
        yield changed
        group_copies.update()
        changed += [group for group, after in _fingerprints().items() if after != before.get(group)]
        if any(group.is_watched for group in changed):
            series_limit.check()
        if changed:
            matches.rematch(changed)


def _fingerprints() -> dict[KeywordGroup, tuple[object, ...]]:
    """Return, for each group, everything that its matches depend on."""
    versions = dict(Classifier.objects.filter(is_in_use=True).values_list("name", "id"))
    return {
        group: (set(group.aliases), group.is_watched, versions.get(group.event_type.filter_name))
        for group in KeywordGroup.objects.select_related("event_type")
    }


def _store(definitions: list[GroupDefinition], choice: FilterChoice, user_id: int | None) -> None:
    Installation.objects.update(has_unloaded_groups=False)
    for name in dict.fromkeys(definition.event_type for definition in definitions):
        _store_type(name, choice)
    for definition in definitions:
        _store_group(definition, user_id)


def _store_type(name: str, choice: FilterChoice) -> None:
    event_type, is_new = EventType.objects.get_or_create(name=name)
    if choice == "as is":
        if not is_new:
            return
        choice = "illness" if name == _ILLNESS_TYPE else None
    event_type.filter_name = ILLNESS if choice == "illness" else classifiers.OWN + name
    event_type.save()
    current = classifiers.in_use(event_type.filter_name)
    if choice != "illness":
        _start_afresh(current, choice)


def _start_afresh(current: Classifier, examples_file: InputFile | None) -> None:
    """Put in use what these examples alone give, or a filter that keeps every post."""
    recipe = classifiers.recipe_of(current.name)
    trained, lessons = Filter(recipe), []
    if examples_file:
        from detection.core.filters.training import train

        examples = read_examples(examples_file)
        Example.objects.filter(filter_name=current.name).delete()
        corrections.store_examples(current.name, examples)
        trained = train(recipe, examples)
        lessons = list(
            labelling.lessons(examples.with_columns(labelling.digests(examples["text"])))
        )
    if (weights := trained.to_bytes()) != bytes(current.weights):
        version = Classifier(
            name=current.name, recipe=recipe, weights=weights, lessons=lessons, replaced=current
        )
        classifiers.put_in_use(version, None, None)


def _store_group(definition: GroupDefinition, user_id: int | None) -> None:
    event_type = EventType.objects.get(name=definition.event_type)
    group = KeywordGroup.objects.filter(name=definition.name).first()
    if group is None:
        group, kind = KeywordGroup(name=definition.name, aliases=[]), GroupChange.Kind.ADDED
    else:
        kind = GroupChange.Kind.EDITED if group.is_watched else GroupChange.Kind.RESUMED
    added = [alias for alias in definition.aliases if alias not in group.aliases]
    removed = [alias for alias in group.aliases if alias not in definition.aliases]
    new_type = "" if group.event_type_id == event_type.id else event_type.name
    if added or removed or new_type:
        group.is_counted = definition.is_counted
    group.event_type, group.aliases, group.is_watched = event_type, definition.aliases, True
    group.save()
    if added or removed or new_type or kind != GroupChange.Kind.EDITED:
        group.changes.create(
            kind=kind, user_id=user_id, added=added, removed=removed, new_type=new_type
        )


def _stop(group: KeywordGroup, user_id: int | None) -> None:
    group.is_watched = False
    group.save()
    group.changes.create(kind=GroupChange.Kind.STOPPED, user_id=user_id)
