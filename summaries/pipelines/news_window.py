"""When an event's news can have been published."""

from datetime import datetime, timedelta

from detection.models import Event
from detection.models.day import span

# News of an evening is often dated the next day, and posts often follow the day before's news.
MARGIN = timedelta(days=1)


def news_window(event: Event) -> tuple[datetime, datetime]:
    return span(event.risen_days[0] - MARGIN, event.risen_days[-1] + MARGIN)
