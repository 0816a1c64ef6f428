"""What a notice or a feed says of stories. It leaves the site, so it quotes no post."""

from dataclasses import dataclass

from django.conf import settings
from django.urls import reverse

from detection.models.event import EventQuerySet
from eventsite.events.reports import Report, reports, with_explanations


@dataclass(frozen=True)
class Item:
    """Those of a story's events that concern one subscriber, the strongest first."""

    reports: list[Report]

    @property
    def lead(self) -> Report:
        return self.reports[0]

    @property
    def url(self) -> str:
        return address("event", self.lead.event.id)


def items(events: EventQuerySet) -> list[Item]:
    """Return an item for each story of these events, the strongest first."""
    by_story: dict[int | None, Item] = {}
    for report in reports(with_explanations(events.strongest_first())):
        by_story.setdefault(report.story_id, Item([])).reports.append(report)
    return list(by_story.values())


def address(page: str, *args: object) -> str:
    return settings.SITE_URL + reverse(page, args=args)
