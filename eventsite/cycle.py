"""The order of the stages. Beat, jobs, `detect`, `analyse` and the demo all come through here."""

import logging
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from detection.core.errors import UserError
from detection.core.method import Method
from detection.models import Day, Stage
from detection.models.day import local_day, span
from detection.models.source import WaitingDelivery
from detection.pipelines.alarms.detecting import detect_events
from detection.pipelines.db import pieces
from detection.pipelines.filters import questions, retraining
from detection.pipelines.keywords import keyword_groups
from detection.pipelines.live import first_areas, receiving
from detection.pipelines.official.watching import watch_official_series
from detection.pipelines.topics.updating import detect_topics
from eventsite.events.thresholds import current_method
from eventsite.notifications.stage import announce
from eventsite.privacy.erasure import clear_traces, clear_withdrawn
from summaries.pipelines.news import articles
from summaries.pipelines.outbreaks.watching import watch_outbreaks
from summaries.pipelines.summarise import summarise_events, summarise_other_alarms
from summaries.pipelines.topic_summaries import summarise_topics

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    method: Method
    now: datetime
    is_thorough: bool


class Results(dict[str, Exception | None]):
    """For each stage that ran, in order, why it failed, or None."""

    def raise_first(self) -> None:
        for failure in filter(None, self.values()):
            raise failure


def _detect(run: Run) -> None:
    pieces.clear_abandoned()
    with ExitStack() as steps:
        steps.callback(_find, run)
        receiving.store_waiting()


def _find(run: Run) -> None:
    clear_traces(is_thorough=run.is_thorough)
    keyword_groups.update_matches()
    retraining.renew_shipped(now=run.now)
    questions.apply_waiting()
    with ExitStack() as steps:
        steps.callback(watch_outbreaks, run.method, now=run.now)
        steps.callback(watch_official_series, run.method, now=run.now)
        steps.callback(detect_events, run.method, now=run.now, is_thorough=run.is_thorough)
        first_areas.keep_up(now=run.now, is_thorough=run.is_thorough)


def _summarise(run: Run) -> None:
    """Each step runs though one before it has failed. An `ExitStack` takes the last first."""
    with ExitStack() as steps:
        steps.callback(clear_withdrawn)
        summarise_events(run.method)


def _add_details(run: Run) -> None:
    with ExitStack() as steps:
        steps.callback(summarise_topics, run.method)
        summarise_other_alarms(run.method)


STAGES: dict[str, Callable[[Run], object]] = {
    Stage.Name.DETECTION: _detect,
    Stage.Name.TOPICS: lambda run: detect_topics(run.method, now=run.now),
    Stage.Name.SUMMARIES: _summarise,
    Stage.Name.NOTICES: lambda run: announce(now=run.now),
    Stage.Name.DETAILS: _add_details,
}


def has_new_posts() -> bool:
    """Whether a run is worth making ahead of its time. One that fails keeps its usual pace."""
    is_new = Day.objects.filter(is_stale=True).exists() or WaitingDelivery.objects.exists()
    return is_new and not Stage.objects.filter(name=Stage.Name.DETECTION).exclude(error="")


def run_routine(*, now: datetime) -> Results:
    """The workers' run. Only each day's first is thorough, and can cost more with more history."""
    today = local_day(now)
    earlier = Stage.objects.filter(
        name=Stage.Name.DETECTION, succeeded_at__gte=span(today, today)[0]
    )
    return run_daily(now=now, is_thorough=not earlier.exists())


def run_daily(
    *, now: datetime, only: Collection[str] | None = None, is_thorough: bool = True
) -> Results:
    """Do whatever is unfinished, however many days that covers.

    A run that is not thorough leaves old days' deletes waiting. A stage that fails holds up no
    other, so that a fault in topics cannot silence an alarm. The caller decides what it means.
    """
    run = Run(current_method(), now, is_thorough)
    return Results(
        (name, _attempt(name, partial(work, run), now))
        for name, work in STAGES.items()
        if only is None or name in only
    )


def poll_feeds(*, now: datetime) -> None:
    poll = partial(articles.poll_feeds, now=now, on_rejection=logger.info)
    if failure := _attempt(Stage.Name.FEEDS, poll, now):
        raise failure


def _attempt(name: str, work: Callable[[], object], now: datetime) -> Exception | None:
    """Run a stage, record how it went, and return its failure."""
    try:
        work()
    except Exception as failure:
        logger.error("The %s stage failed", name, exc_info=not isinstance(failure, UserError))
        Stage.objects.update_or_create(name=name, defaults={"error": repr(failure)[:500]})
        return failure
    Stage.objects.update_or_create(name=name, defaults={"succeeded_at": now, "error": ""})
    return None
