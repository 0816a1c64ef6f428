"""A story is shown by its strongest event, which may not be the one that found its headline."""

from collections.abc import Collection, Iterator

from django.db.models import Exists, F, OuterRef

from detection.models import Event
from summaries.models import LinkMark, NewsLink, Summary

_LEAD = "summary__event__in_story__story__lead"


def borrow_news(story_ids: Collection[int]) -> None:
    """Put first, for each story's lead, any better article of its other events of the same days.

    One is better if the lead has none, or if it names their place and none of the lead's does.
    """
    stored = NewsLink.objects.filter(summary__event__in_story__story__in=story_ids)
    kept = []
    for lead_id, link in _better_links(story_ids):
        found = {"is_found": True, "is_borrowed": True, "rank": -1, "copies": link.copies}
        borrowed, _ = NewsLink.objects.update_or_create(
            summary_id=lead_id, article_id=link.article_id, defaults=found
        )
        kept.append(borrowed.id)
    returned = stored.filter(is_borrowed=True).exclude(id__in=kept)
    marks = LinkMark.objects.filter(event=OuterRef("summary_id"), article=OuterRef("article"))
    returned.filter(~Exists(marks)).delete()
    returned.update(is_found=False, rank=NewsLink.LAST_RANK)


def _better_links(story_ids: Collection[int]) -> Iterator[tuple[int, NewsLink]]:
    links = (
        NewsLink.objects.shown()
        .filter(
            is_found=True,
            is_borrowed=False,
            summary__event__in_story__story__in=story_ids,
            summary__event__standing=Event.Standing.EVENT,
            summary__event__start__lte=F(f"{_LEAD}__end"),
            summary__event__end__gte=F(f"{_LEAD}__start"),
        )
        .annotate(lead_id=F(_LEAD), place=F("summary__place"))
        .order_by("-summary__event__severity", "rank", "article__fingerprint")
    )
    by_lead: dict[int, list[NewsLink]] = {}
    for link in links:
        by_lead.setdefault(link.lead_id, []).append(link)
    places = {link.id: link.place for link in links}
    leads = Summary.objects.filter(event__in=by_lead, event__outbreak__isnull=True)
    for lead_id, place, settings in leads.values_list("event", "place", "event__settings"):
        own = {link.article_id for link in by_lead[lead_id] if link.summary_id == lead_id}
        naming = [n for n in by_lead[lead_id] if n.names_area and places[n.id] == place]
        better = naming or by_lead[lead_id]
        if settings.get("name") != "paper" and own.isdisjoint(n.article_id for n in better):
            yield lead_id, better[0]
