"""Explaining every alarm and topic whose posts or news have changed."""

from collections.abc import Iterable
from typing import Any

from detection.core.method import Method
from detection.pipelines.db.locks import locked
from summaries.models import LinkMark, NewsLink, StoryEvent, Summary
from summaries.pipelines.failures import Failures
from summaries.pipelines.locks import SUMMARIES
from summaries.pipelines.official_summaries import official_summary
from summaries.pipelines.outbreaks.outbreak_summaries import is_worth_explaining, outbreak_summary
from summaries.pipelines.outdated import note_changes, outdated
from summaries.pipelines.stories.grouping import update_stories

_EVENTS_A_TRANSACTION = 25


def summarise_events(method: Method) -> None:
    """Bring summaries up to date, and then stories, which notices wait for, whatever has failed."""
    try:
        note_changes()
        if pending := list(outdated().values_list("id", flat=True)):
            _summarise(pending, method)
    finally:
        update_stories()


def _summarise(pending: list[int], method: Method) -> None:
    """Work oldest first, and commit as it goes, so that an interrupted run loses little."""
    # Imported here because SciPy is slow to load, and most commands summarise nothing.
    from summaries.pipelines.explainer import Explainer

    explainer, failures = Explainer(method), Failures()
    for offset in range(0, len(pending), _EVENTS_A_TRANSACTION):
        with locked(SUMMARIES):
            # Asked again, since another worker may have done them meanwhile.
            batch = outdated().filter(id__in=pending[offset : offset + _EVENTS_A_TRANSACTION])
            events = batch.select_related("group__event_type", "area", "summary")
            made: list[tuple[Summary, list[NewsLink]]] = []
            for event in events.defer("area__shape"):
                with failures.kept(event):
                    if event.is_official:
                        made.append((official_summary(event), []))
                    elif event.is_outbreak:
                        explained = (
                            explainer.summarise(event) if is_worth_explaining(event) else None
                        )
                        made.append(outbreak_summary(event, explained))
                    elif explainer.is_current(event):
                        Summary.objects.filter(event=event).update(event_revision=event.revision)
                    else:
                        made.append(explainer.summarise(event))
            _store(made)
    failures.raise_first()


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
