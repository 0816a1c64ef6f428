"""The order of the stages. Beat, jobs, `detect`, `analyse` and the demo all come through here."""

import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import datetime

from detection.core.method import Method
from detection.models import Stage
from detection.pipelines import correcting
from detection.pipelines.events import detect_events
from detection.pipelines.topics import detect_topics
from eventsite.erasure import clear_traces, clear_withdrawn
from eventsite.notifications.stage import announce
from eventsite.thresholds import current_method
from summaries.pipelines import news
from summaries.pipelines.summarise import summarise_events
from summaries.pipelines.topic_summaries import summarise_topics

logger = logging.getLogger(__name__)


def _detect(method: Method, now: datetime) -> None:
    clear_traces()
    correcting.apply_waiting()
    detect_events(method, now=now)


def _summarise(method: Method, now: datetime) -> None:
    try:
        summarise_topics(method)
    finally:
        summarise_events(method)
        clear_withdrawn()


STAGES: dict[str, Callable[[Method, datetime], object]] = {
    "detection": _detect,
    "topics": lambda method, now: detect_topics(method, now=now),
    "summaries": _summarise,
    "notices": lambda method, now: announce(now=now),
}


def run_daily(*, now: datetime, only: Collection[str] = tuple(STAGES)) -> None:
    """Do whatever is unfinished, however many days that covers.

    A stage that fails holds up no other, so that a fault in topics cannot silence an alarm.
    The first failure is raised at the end.
    """
    method = current_method()
    failures: list[Exception] = []
    for name, stage in STAGES.items():
        if name in only:
            try:
                with _recorded(name, now):
                    stage(method, now)
            except Exception as failure:
                if failures:
                    logger.exception("The %s stage failed too", name)
                failures.append(failure)
    if failures:
        raise failures[0]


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
