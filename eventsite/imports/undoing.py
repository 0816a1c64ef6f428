"""Undoing an import, of whatever kind."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from detection.core.errors import UserError
from detection.models import Import, ImportedFile, Repeats, Variant
from detection.models.day import local_day
from detection.models.erasure import first_kept_day
from detection.pipelines.alarms.detecting import detect_events
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.imports import taking_back
from detection.pipelines.official import storing
from eventsite.events.thresholds import current_method
from summaries.pipelines.locks import NEWS, SUMMARIES
from summaries.pipelines.news import imported_articles
from summaries.pipelines.outbreaks.watching import watch_outbreaks
from summaries.pipelines.stories import story_store


class Remover(NamedTuple):
    size: Callable[[Import], tuple[int, int]]  # How many would go, and how many stay.
    remove: Callable[[Import, datetime], None]


_REMOVERS: dict[str, Remover] = {
    Import.Kind.POSTS: Remover(taking_back.count_posts, taking_back.remove_posts),
    Import.Kind.NEWS: Remover(imported_articles.count, imported_articles.remove),
    Import.Kind.COUNTS: Remover(storing.size_of, storing.remove),
}


@dataclass(frozen=True)
class Plan:
    record: Import
    going: int
    staying: int  # Since another import, a collector or a feed delivered them too.

    @property
    def has_purged_days(self) -> bool:
        """Their counts and events are final, and keep what the import added."""
        return bool(self.record.first_at and local_day(self.record.first_at) < first_kept_day())


def plan(import_id: int) -> Plan:
    if not (record := Import.objects.filter(id=import_id).first()):
        raise UserError(f"there is no import {import_id}; the imports command lists them")
    return Plan(record, *_REMOVERS[record.kind].size(record))


def undo(import_id: int, *, person: str, now: datetime) -> Plan:
    """Remove what only this import brought, all or none, and find alarms again.

    Topics and summaries follow in the next cycle. Doing it twice changes nothing.
    """
    with locked(NEWS), locked(Lock.TOPICS), locked(SUMMARIES), locked(Lock.POSTS):
        planned = plan(import_id)
        if not (record := planned.record).undone_at:
            for model in (Repeats, Variant, ImportedFile):
                model.objects.filter(record=record).delete()
            record.undone_at, record.undone_by = now, person
            record.save()
            _REMOVERS[record.kind].remove(record, now)
            story_store.take_back_moves(record.id)
            detect_events(current_method(), now=now)
            watch_outbreaks(current_method(), now=now)
    return planned
