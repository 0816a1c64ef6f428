"""Storing keyword groups, and giving them their history."""

from dataclasses import dataclass
from typing import Literal

from detection.core import shipped
from detection.models import EventType, KeywordGroup
from detection.pipelines import matches
from detection.pipelines.classifiers import SHIPPED_FILTERS, store_classifier
from detection.pipelines.locks import Lock, locked
from detection.sources.files import InputFile
from detection.sources.keywords import GroupDefinition, read_keywords

# Examples to train on; None for no filter; "as is" for a type's own, or its default if it is new.
FilterChoice = InputFile | None | Literal["as is"]
DEFAULT_FILTERS = {"symptom": SHIPPED_FILTERS["illness"]}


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
    with locked(Lock.POSTS):
        before = _fingerprints()
        for name in dict.fromkeys(definition.event_type for definition in definitions):
            _store_type(name, noise_filter)
        for definition in definitions:
            _store_group(definition)
        others = KeywordGroup.objects.watched().exclude(name__in=[d.name for d in definitions])
        dropped = others.update(is_watched=False) if replace else 0
        changed = [key for key, after in _fingerprints().items() if after != before.get(key)]
        if changed:
            groups = KeywordGroup.objects.select_related("event_type").filter(id__in=changed)
            matches.rematch(list(groups))
    return KeywordReport(len(definitions), len(changed) - dropped, dropped)


def watched_groups() -> list[KeywordGroup]:
    """Return the groups to match new posts with: the shipped ones, if there never were any."""
    if not KeywordGroup.objects.exists():
        import_keywords(InputFile(shipped.KEYWORDS))
    return list(KeywordGroup.objects.watched().select_related("event_type"))


def _fingerprints() -> dict[int, tuple[object, ...]]:
    """Return, for each group, everything that its matches depend on."""
    return {
        group.id: (set(group.aliases), group.is_watched, group.event_type.classifier_id)
        for group in KeywordGroup.objects.select_related("event_type")
    }


def _store_type(name: str, noise_filter: FilterChoice) -> None:
    event_type, is_new = EventType.objects.get_or_create(name=name)
    if noise_filter == "as is" and not is_new:
        return
    examples = DEFAULT_FILTERS.get(name) if noise_filter == "as is" else noise_filter
    event_type.classifier = store_classifier(examples) if examples else None
    event_type.save()


def _store_group(definition: GroupDefinition) -> None:
    KeywordGroup.objects.update_or_create(
        name=definition.name,
        defaults={
            "event_type": EventType.objects.get(name=definition.event_type),
            "aliases": definition.aliases,
            "is_watched": True,
        },
    )
