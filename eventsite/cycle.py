"""The order of the stages. Beat, `detect`, `analyse` and the demo all come through here."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from detection.models import Stage
from detection.pipelines.events import detect_events
from detection.pipelines.topics import detect_topics
from eventsite.erasure import clear_traces
from eventsite.notifications.stage import announce
from eventsite.thresholds import current_method
from summaries.pipelines import news
from summaries.pipelines.summarise import summarise_events
from summaries.pipelines.topic_summaries import summarise_topics

logger = logging.getLogger(__name__)


def run_daily(*, now: datetime) -> None:
    """Do whatever is unfinished, however many days that covers."""
    method = current_method()
    with _recorded("detection", now):
        clear_traces()
        detect_events(method, now=now)
    with _recorded("topics", now):
        detect_topics(method, now=now)
    with _recorded("summaries", now):
        summarise_topics(method)
        summarise_events(method)
    with _recorded("notices", now):
        announce(now=now)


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
