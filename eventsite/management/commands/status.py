from typing import Any

from django.conf import settings
from django.utils import timezone

from detection.core.errors import printable
from detection.core.languages import shares
from detection.models import Area, Day, Event, KeywordGroup, Stage
from detection.models.source import Source
from detection.pipelines.posts import recent_posts
from eventsite.embedded import postgres, valkey
from eventsite.management.base import PlainCommand
from eventsite.monitoring.problems import clock, stopped_retention
from eventsite.server import site_lock
from eventsite.storage import database
from summaries.models import Article, Feed


class Command(PlainCommand):
    help = "Say what is running and how fresh each stage is. Starts nothing."

    def handle(self, **options: Any) -> None:
        home = settings.HOME
        self._line("Home", f"{home}{' (the demo: simulated data)' if settings.DEMO else ''}")
        self._line("Settings", f"method {settings.METHOD.name}, days in {settings.TIME_ZONE}")
        site = site_lock.holder(home, demo=settings.DEMO)
        self._line("Web site", f"running at {site.url}/" if site else "stopped")
        has_database = not settings.EMBEDDED_DATABASE or postgres.is_running(home)
        self._server("Broker", settings.EMBEDDED_BROKER, is_up=valkey.is_running(home))
        self._server("Database", settings.EMBEDDED_DATABASE, is_up=has_database)
        if has_database:
            database.prepare()
            self._data()
            self._sources()
            self._stages()
            for problem in stopped_retention(timezone.now()):
                self._line("Retention", problem.message)

    def _line(self, name: str, value: str) -> None:
        self.stdout.write(f"{name + ':':<11}{value}")

    def _server(self, name: str, is_embedded: bool, *, is_up: bool) -> None:
        state = "embedded, running" if is_up else "embedded, stopped"
        self._line(name, state if is_embedded else "your own server")

    def _data(self) -> None:
        days = Day.objects.coverage()
        if days["count"]:
            missing = (days["last"] - days["first"]).days + 1 - days["count"]
            collected = "{count:,} from {first} to {last}, {waiting:,} waiting for detection"
            self._line("Days", f"{collected.format(**days)}, {missing:,} not collected")
        if late := Day.objects.filter(has_late_changes=True).count():
            self._line("Late", f"{late:,} old days have changed; run detect, or wait for midnight")
        self._line("Posts", f"{days['posts']:,} counted")
        if languages := recent_posts.languages():
            self._line("Languages", shares.described(languages))
        groups, areas = KeywordGroup.objects.watched(), Area.objects.on_map()
        self._line("Watching", f"{groups.count():,} keyword groups in {areas.count():,} areas")
        feeds = f"{Feed.objects.count()} feeds, {Feed.objects.exclude(error='').count()} failing"
        self._line("News", f"{Article.objects.count():,} articles; {feeds}")
        events, alarms = Event.objects.events().count(), Event.objects.alarms().count()
        self._line("Events", f"{events:,} among {alarms:,} alarms")

    def _sources(self) -> None:
        for source in Source.objects.current():
            state = f"{source.name}: {source.state(timezone.now()).label.lower()}"
            if source.complete_to:
                state += f", complete up to {clock(source.complete_to)}"
            self._line("Source", printable(state + (source.error and f"; {source.error}")))

    def _stages(self) -> None:
        for stage in Stage.every():
            state = "never ran"
            if stage.succeeded_at:
                state = f"last ran {clock(stage.succeeded_at)}"
            state += stage.error and f"; then failed: {stage.error}"
            self._line(stage.name.capitalize(), state)
