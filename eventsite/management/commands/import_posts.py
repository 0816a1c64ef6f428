from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from detection.core.errors import UserError
from eventsite.imports.import_preview import preview
from eventsite.imports.rejected_rows import RejectedRows
from eventsite.management import steps
from eventsite.management.base import (
    DatabaseCommand,
    add_reading_options,
    add_source_option,
    input_file,
    say,
    with_progress,
)


class Command(DatabaseCommand):
    help = (
        "Store posts from tables (CSV, JSON, Parquet, XLSX) and from exports of Twitter, X, "
        "Bluesky and Mastodon, packed or not. Repeating it changes nothing."
    )
    takes_real_data = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="or a folder, or - for stdin")
        parser.add_argument(
            "--dry-run", action="store_true", help="show how it is understood, and store nothing"
        )
        parser.add_argument(
            "--rejected",
            type=Path,
            metavar="FILE",
            help="a new CSV file for bad rows (default: in the home's rejected folder)",
        )
        add_source_option(parser)
        add_reading_options(parser, of_posts=True)

    def needs_database(self, options: dict[str, Any]) -> bool:
        return not options["dry_run"]

    def handle(self, **options: Any) -> None:
        path = options["rejected"]
        if path and path.exists():
            raise UserError(f"{path} exists; give --rejected a new name")
        files = (input_file(name, options) for name in options["files"])
        if not options["dry_run"]:
            steps.import_posts(*files, rejected_path=path, source=options["source"])
            return
        with steps.reported(RejectedRows(path)) as rejected:
            for file in files:
                with with_progress(file) as followed:
                    lines = preview(followed, now=timezone.now(), on_rejected=rejected.add)
                self.stdout.write("\n".join(lines))
        say("Nothing was stored.")
