"""Explaining every alarm and topic whose posts or news have changed."""

from detection.core.method import Method
from detection.models import Event
from detection.pipelines.locks import Lock, locked
from summaries.models import LinkMark, NewsLink, StoryEvent, Summary
from summaries.pipelines.outdated import note_changes, outdated
from summaries.pipelines.stories import update_stories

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

    explainer = Explainer(method)
    for offset in range(0, len(pending), _EVENTS_A_TRANSACTION):
        with locked(Lock.SUMMARIES):
            # Asked again, since another worker may have done them meanwhile.
            batch = outdated().filter(id__in=pending[offset : offset + _EVENTS_A_TRANSACTION])
            events = list(batch.select_related("group", "area").defer("area__shape"))
            _replace(events, [explainer.summarise(event) for event in events])


def _replace(events: list[Event], made: list[tuple[Summary, list[NewsLink]]]) -> None:
    found = [link for _, links in made for link in links]
    kept = _worth_keeping(events, found)
    Summary.objects.filter(event__in=events).delete()
    Summary.objects.bulk_create(summary for summary, _ in made)
    NewsLink.objects.bulk_create(found + kept)
    StoryEvent.objects.filter(event__in=events).update(event_revision=None)


def _worth_keeping(events: list[Event], found: list[NewsLink]) -> list[NewsLink]:
    """Return the stored links that were not found again, but that people have judged or are to."""
    again = {(link.summary_id, link.article_id) for link in found}
    marked = set(LinkMark.objects.filter(event__in=events).values_list("event", "article"))
    kept = []
    for link in NewsLink.objects.filter(summary__event__in=events):
        key = link.summary_id, link.article_id
        if key not in again and (key in marked or not link.is_found):
            link.is_found, link.rank = False, NewsLink.LAST_RANK
            kept.append(link)
    return kept
