"""The order of the stages. Beat, `detect`, `analyse` and the demo all come through here."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.conf import settings

from detection.models import Stage
from detection.pipelines.events import detect_events
from summaries.pipelines import news
from summaries.pipelines.summarise import summarise_events

logger = logging.getLogger(__name__)


def run_daily(*, now: datetime) -> None:
    """Do whatever is unfinished, however many days that covers."""
    with _recorded("detection", now):
        detect_events(settings.METHOD, now=now)
    with _recorded("summaries", now):
        summarise_events(settings.METHOD)


def poll_feeds(*, now: datetime) -> None:
    with _recorded("feeds", now):
        news.poll_feeds(now=now, on_rejection=logger.info)


@contextmanager
def _recorded(name: str, now: datetime) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        Stage.objects.update_or_create(name=name, defaults={"error": repr(error)[:500]})
        raise
    Stage.objects.update_or_create(name=name, defaults={"succeeded_at": now, "error": ""})
