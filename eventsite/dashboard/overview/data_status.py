"""How complete the data is, and how fresh each stage."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import pairwise

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from detection.models import Day, Post, Stage
from detection.models.day import local_day
from detection.models.source import Gap, Source
from detection.pipelines.posts import recent_posts
from eventsite.monitoring.problems import is_stalled
from summaries.models import Article, Feed

_ONE_DAY = timedelta(days=1)
_RECENT = timedelta(days=7)


@dataclass(frozen=True)
class StageLine:
    name: str
    succeeded_at: datetime | None
    has_failed: bool
    is_stale: bool


class DataStatus:
    """The colour and the sentence above the list both come from the worst of the `_faults`."""

    def __init__(self, now: datetime) -> None:
        self.now, self.today = now, timezone.localdate(now)
        rows = list(Day.objects.order_by("day").values_list("day", "post_count", "is_stale"))
        # As for detection, a day with nothing but retweets is missing.
        self.days = [day for day, posts, is_stale in rows if posts or is_stale]
        self.waiting = [day for day, _posts, is_stale in rows if is_stale]

    @cached_property
    def gaps(self) -> list[tuple[date, date]]:
        """The first and last day of each run that was not collected."""
        return self.gaps_within(self.days[0], self.days[-1]) if self.days else []

    def gaps_within(self, first: date, last: date) -> list[tuple[date, date]]:
        """As `gaps`, for these days, even if they are before collection began or after it ended."""
        days = [first - _ONE_DAY, *(d for d in self.days if first <= d <= last), last + _ONE_DAY]
        return [(a + _ONE_DAY, b - _ONE_DAY) for a, b in pairwise(days) if b - a > _ONE_DAY]

    @cached_property
    def missing_days(self) -> int:
        return sum((last - first).days + 1 for first, last in self.gaps)

    @cached_property
    def latest_post_at(self) -> datetime | None:
        if not self.days:
            return None
        posts = Post.objects.on_days(self.days[-1], self.days[-1])
        return posts.order_by("created_at").values_list("created_at", flat=True).last()

    @cached_property
    def latest_article_at(self) -> datetime | None:
        published = Article.objects.filter(published_at__lte=self.now)
        latest: datetime | None = published.aggregate(at=Max("published_at"))["at"]
        return latest

    @property
    def has_input(self) -> bool:
        """Whether anything has been collected, or is meant to be."""
        return bool(self.days or self.sources or self.feeds or self.latest_article_at)

    @cached_property
    def languages(self) -> list[tuple[str, str, bool]]:
        """Each language's name, its share of the latest posts, and whether it lacks support."""
        return [
            (each.name(get_language() or "en"), f"{each.share:.0%}", each.lacks_support)
            for each in recent_posts.languages()
        ]

    @property
    def reaches_today(self) -> bool:
        """Whether posts do or, where there are none, the news."""
        if self.days:
            return self.days[-1] >= self.today
        return bool(self.latest_article_at and local_day(self.latest_article_at) >= self.today)

    @cached_property
    def stages(self) -> list[StageLine]:
        return [
            StageLine(
                str(Stage.Name(stage.name).label),
                stage.succeeded_at,
                bool(stage.error),
                is_stalled(stage, self.now),
            )
            for stage in Stage.every()
        ]

    @property
    def judged_at(self) -> datetime:
        """Any event that is found from now on will be stamped later than this."""
        finders = Stage.finders().filter(error="")
        return min((s.succeeded_at for s in finders if s.succeeded_at), default=self.now)

    @cached_property
    def sources(self) -> list[tuple[Source, Source.State]]:
        return [(source, source.state(self.now)) for source in Source.objects.current()]

    @cached_property
    def feeds(self) -> list[Feed]:
        return list(Feed.objects.only("error", "fresh_at"))

    @property
    def failing_feeds(self) -> list[Feed]:
        return [feed for feed in self.feeds if feed.error or feed.is_stale(self.now)]

    @property
    def is_news_cut_off(self) -> bool:
        return bool(self.feeds) and len(self.failing_feeds) == len(self.feeds)

    @cached_property
    def source_gaps(self) -> list[Gap]:
        recent = Gap.objects.filter(stop__gte=self.now - _RECENT).select_related("source")
        return list(recent.order_by("-start")[:5])

    @property
    def failed(self) -> list[StageLine]:
        return [stage for stage in self.stages if stage.has_failed]

    @property
    def stalled(self) -> list[StageLine]:
        return [stage for stage in self.stages if stage.is_stale and not stage.has_failed]

    @property
    def failing_sources(self) -> list[tuple[Source, Source.State]]:
        return [(source, state) for source, state in self.sources if state in Source.FAILING]

    @property
    def backlog(self) -> int:
        """Days that wait for detection, today aside: live posts keep that one waiting."""
        return sum(day < self.today for day in self.waiting)

    @property
    def verdict(self) -> str:
        """`error`, `warning`, `good`, or nothing to say of an archive."""
        if self._faults:
            return self._faults[0][0]
        return "good" if self.reaches_today else ""

    @property
    def sentence(self) -> str:
        return self._faults[0][1] if self._faults else _("Detection is up to date.")

    @cached_property
    def _faults(self) -> list[tuple[str, str]]:
        """The verdict and the sentence for each thing that is wrong, the worst first."""
        states = {state for _source, state in self.sources}
        unsettled = states - {Source.State.COLLECTING, Source.State.PAUSED}
        has_run = Stage.finders().exclude(succeeded_at=None).exists()
        has_recent_gap = any(self.today - last <= _RECENT for _first, last in self.gaps)
        stopped = _("Something is not running.")
        checks = [
            (self.failed or self.failing_sources or self.is_news_cut_off, "error", stopped),
            (self.stalled, "warning", stopped),
            (states == {Source.State.PAUSED}, "warning", _("Collection is paused.")),
            (unsettled, "warning", _("A collector is not up to date.")),
            (self.backlog or not has_run, "warning", _("Detection is catching up.")),
            (has_recent_gap or self.source_gaps, "warning", _("The last week has a gap.")),
            (self.failing_feeds, "warning", _("Some news feeds are failing.")),
        ]
        return [(verdict, sentence) for is_so, verdict, sentence in checks if is_so]
