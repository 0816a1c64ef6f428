"""The order of the stages. Beat, jobs, `detect`, `analyse` and the demo all come through here."""

import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime

from django.utils import timezone

from detection.core.method import Method
from detection.models import Stage
from detection.models.day import span
from detection.pipelines.alarms.detecting import detect_events
from detection.pipelines.filters import questions
from detection.pipelines.topics.updating import detect_topics
from eventsite.events.thresholds import current_method
from eventsite.notifications.stage import announce
from eventsite.privacy.erasure import clear_traces, clear_withdrawn
from summaries.pipelines.news import articles
from summaries.pipelines.summarise import summarise_events
from summaries.pipelines.topic_summaries import summarise_topics

logger = logging.getLogger(__name__)


def run_routine(*, now: datetime) -> None:
    """The workers' run. Only each day's first is thorough, and can cost more with more history."""
    today = timezone.localdate(now, timezone.get_default_timezone())
    earlier = Stage.objects.filter(
        name=Stage.Name.DETECTION, succeeded_at__gte=span(today, today)[0]
    )
    run_daily(now=now, is_thorough=not earlier.exists())


def run_daily(
    *, now: datetime, only: Collection[str] = Stage.CYCLE, is_thorough: bool = True
) -> None:
    """Do whatever is unfinished, however many days that covers.

    A run that is not thorough leaves old days' deletes waiting.
    A stage that fails holds up no other, so that a fault in topics cannot silence an alarm.
    The first failure is raised at the end.
    """
    method = current_method()
    work: dict[str, Callable[[], object]] = {
        Stage.Name.DETECTION: lambda: _detect(method, now, is_thorough),
        Stage.Name.TOPICS: lambda: detect_topics(method, now=now),
        Stage.Name.SUMMARIES: lambda: _summarise(method),
        Stage.Name.NOTICES: lambda: announce(now=now),
    }
    failures: list[Exception] = []
    for name in Stage.CYCLE:
        if name in only:
            try:
                with _recorded(name, now):
                    work[name]()
            except Exception as failure:
                if failures:
                    logger.exception("The %s stage failed too", name)
                failures.append(failure)
    if failures:
        raise failures[0]


def poll_feeds(*, now: datetime) -> None:
    with _recorded(Stage.Name.FEEDS, now):
        articles.poll_feeds(now=now, on_rejection=logger.info)


def _detect(method: Method, now: datetime, is_thorough: bool) -> None:
    clear_traces(is_thorough=is_thorough)
    questions.apply_waiting()
    detect_events(method, now=now, is_thorough=is_thorough)


def _summarise(method: Method) -> None:
    """Each step runs though one before it has failed. An `ExitStack` takes the last first."""
    with ExitStack() as steps:
        steps.callback(clear_withdrawn)
        steps.callback(summarise_events, method)
        summarise_topics(method)


@contextmanager
def _recorded(name: str, now: datetime) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        Stage.objects.update_or_create(name=name, defaults={"error": repr(error)[:500]})
        raise
    Stage.objects.update_or_create(name=name, defaults={"succeeded_at": now, "error": ""})
