import threading
from argparse import ArgumentParser
from typing import Any

from django.db import connection

from detection.pipelines.db.standing_by import stand_by
from eventsite.accounts import entry_links
from eventsite.management.base import DatabaseCommand
from eventsite.server import serving


class Command(DatabaseCommand):
    help = "Run the web site, a Celery worker, beat and the collectors, until interrupted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        parser.add_argument(
            "--only",
            choices=["web", "worker", "beat", "pieces"],
            help="run one part, when the others and `collect` run elsewhere. "
            "`pieces` only helps with others' long work, which every worker does too",
        )

    def handle(self, **options: Any) -> None:
        if options["only"] == "pieces":
            stand_by(threading.Event())
        if options["only"] in ("worker", "beat"):
            from eventsite import celery

            serving.start_embedded()
            connection.close()
            celery.run(options["only"])
            return
        with serving.Site(options["host"], options["port"]) as site:
            if entry_links.has_admin():
                self.stdout.write(f"Serving at {site.url}/")
            else:
                self.stdout.write("Create the first admin with this link. It works once:")
                self.stdout.write(site.url + entry_links.signed_path(entry_links.FIRST_ADMIN))
            self.stdout.flush()
            site.run(alone=bool(options["only"]))
