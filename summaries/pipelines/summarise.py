"""Explaining every alarm and topic whose posts or news have changed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from detection.core.method import Method
from detection.core.text.remembering import remembering
from detection.models import Event
from detection.models.event import EventQuerySet
from summaries.models import LinkMark, NewsLink, StoryEvent, Summary
from summaries.pipelines.event_work import EventWork, Failures
from summaries.pipelines.official_summaries import official_summary
from summaries.pipelines.outbreaks.outbreak_summaries import is_worth_explaining, outbreak_summary
from summaries.pipelines.outdated import note_changes, outdated
from summaries.pipelines.stories.grouping import update_stories

if TYPE_CHECKING:
    from summaries.pipelines.news.article_index import Archive


def summarise_events(method: Method) -> None:
    """Bring events' summaries up to date, and then stories, whatever has failed."""
    try:
        note_changes()
        _Summarising(method, is_for_events=True).run()
    finally:
        update_stories()


def summarise_other_alarms(method: Method) -> None:
    """Alarms that are no events are the most, and the least often opened."""
    _Summarising(method, is_for_events=False).run()


@dataclass(frozen=True)
class _Summarising(EventWork):
    method: Method
    is_for_events: bool

    def outdated(self) -> EventQuerySet:
        standing = Event.Standing.EVENT if self.is_for_events else Event.Standing.ALARM
        return outdated().filter(standing=standing)

    def update(self, events: EventQuerySet, failures: Failures) -> None:
        # Imported here because SciPy is slow to load, and most commands summarise nothing.
        from summaries.pipelines.explainer import Explainer

        explainer, due = Explainer(self.method, self._archive), []
        for event in events.select_related("group__event_type", "area", "summary").defer(
            "area__shape"
        ):
            with failures.kept(event):
                if not (event.is_official or event.is_outbreak) and explainer.is_current(event):
                    Summary.objects.filter(event=event).update(event_revision=event.revision)
                else:
                    due.append((event, explainer.gather(event) if _is_explained(event) else None))
        made: list[tuple[Summary, list[NewsLink]]] = []
        with remembering():
            explainer.read_together([material for _, material in due if material])
            for event, material in due:
                with failures.kept(event):
                    explained = explainer.explain(material) if material else None
                    if event.is_outbreak:
                        explained = outbreak_summary(event, explained)
                    made.append(explained or (official_summary(event), []))
        _store(made)

    @cached_property
    def _archive(self) -> "Archive":
        from summaries.pipelines.news.article_index import Archive

        return Archive()


def _is_explained(event: Event) -> bool:
    return is_worth_explaining(event) if event.is_outbreak else not event.is_official


def _store(made: list[tuple[Summary, list[NewsLink]]]) -> None:
    _write_over(Summary, [summary for summary, _ in made])
    ids = [summary.pk for summary, _ in made]
    _store_links(ids, [link for _, links in made for link in links])
    StoryEvent.objects.filter(event__in=ids).update(event_revision=None)


def _store_links(event_ids: list[int], found: list[NewsLink]) -> None:
    """A link that is not found again stays if people have judged it, or are to."""
    stored = {_key(link): link for link in NewsLink.objects.filter(summary__in=event_ids)}
    marked = set(LinkMark.objects.filter(event__in=event_ids).values_list("event", "article"))
    offered = {key for key, link in stored.items() if not link.is_found}
    links = {_key(link): link for link in found}
    for key in sorted((marked | offered) - links.keys()):
        link = links[key] = stored.get(key) or NewsLink(summary_id=key[0], article_id=key[1])
        link.is_found, link.rank = False, NewsLink.LAST_RANK
    for key in links.keys() & stored.keys():
        links[key].pk = stored[key].pk
    NewsLink.objects.filter(pk__in=[stored[key].pk for key in stored.keys() - links]).delete()
    _write_over(NewsLink, links.values())


def _key(link: NewsLink) -> tuple[int, int]:
    return link.summary_id, link.article_id


def _write_over(model: type[Summary | NewsLink], rows: Iterable[Any]) -> None:
    """Update stored rows in place, so that the changes feed hears only of what is different."""
    fields = [field.name for field in model._meta.fields if not field.primary_key]
    model.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["pk"], update_fields=fields
    )
