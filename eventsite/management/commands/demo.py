import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone

from detection.core.areas.hulls import Density
from detection.models import Day, Stage
from detection.pipelines.review import trusted_sources
from detection.sources.files.input_file import InputFile
from eventsite.accounts import entry_links
from eventsite.lab.simulator import Study
from eventsite.management import steps
from eventsite.management.base import DatabaseCommand, say
from eventsite.server import serving
from eventsite.storage import database


class Command(DatabaseCommand):
    help = "Serve a simulated study of England and Wales, kept apart from your own data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8001, help="0 picks a free one")

    def handle(self, **options: Any) -> None:
        with serving.Site("127.0.0.1", options["port"]) as site:
            today = Day.objects.filter(day=timezone.localdate())
            if not (today.exists() and Stage.objects.filter(name="summaries", error="").exists()):
                self._load_study()
            self.stdout.write("The demo is ready. All its data is simulated. Sign in with:")
            self.stdout.write(site.url + entry_links.signed_path(entry_links.DEMO_SIGN_IN))
            self.stdout.flush()
            site.run()

    def _load_study(self) -> None:
        say("Simulating 90 days of posts and news ...")
        if Day.objects.exists():
            database.reset_demo()
        study = Study(now=timezone.now(), time_zone=settings.TIME_ZONE)
        with tempfile.TemporaryDirectory() as folder:
            posts, news = Path(folder, "simulated_posts.csv"), Path(folder, "simulated_news.csv")
            study.write_posts(posts)
            study.news().write_csv(news)
            steps.import_news(InputFile(news, shown_as="Simulated news"))
            study.outbreak_news().write_csv(news)
            steps.import_news(InputFile(news, shown_as="Simulated news from abroad"), watch=True)
            trusted_sources.trust(
                "ministry.example.org", name="Simulated ministry", kind="official"
            )
            steps.import_posts(InputFile(posts, shown_as="Simulated posts"))
        steps.build_areas(Density())
        steps.detect()
