from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from django.utils import timezone

from detection.core.errors import UserError, printable
from detection.pipelines.live import receiving
from eventsite.management.base import DatabaseCommand, say
from eventsite.privacy import erasure


class Command(DatabaseCommand):
    help = "Erase a post or an author everywhere, and refuse them from now on. There is no undo."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--post", metavar="ID", help="as pages and exports give it, or its link")
        what.add_argument("--author", help="as the source gave it: an id, a DID, a profile's URL")
        what.add_argument("--author-of", metavar="ID", help="the author of this post")
        parser.add_argument("--at", type=_time, help="the post's time, if others share its id")
        parser.add_argument("--containing", default="", metavar="TEXT", help="or some of its text")
        parser.add_argument("--dry-run", action="store_true", help="only list what would go")

    def handle(self, **options: Any) -> None:
        # Nothing may stop an erasure. The run that follows it meets the fault again, and says so.
        with suppress(Exception):
            receiving.store_waiting()
        which = {"at": options["at"], "containing": options["containing"]}
        is_trial = options["dry_run"]
        if options["post"] is not None:
            posts = erasure.erase_post(options["post"], **which, is_trial=is_trial)
        elif options["author_of"] is not None:
            author = erasure.author_of(erasure.find_post(options["author_of"], **which))
            posts = erasure.erase_author(author, is_trial=is_trial)
        elif any(which.values()):
            raise UserError("--at and --containing choose a post; --author erases them all")
        else:
            posts = erasure.erase_author(erasure.author_named(options["author"]), is_trial=is_trial)
        if not is_trial:
            _finish(len(posts))
            return
        for time, name, text in (
            posts["created_at", "external_id", "text"].sort("created_at").rows()
        ):
            self.stdout.write(f"{time:%Y-%m-%dT%H:%M:%SZ}\t{printable(name)}\t{printable(text)}")
        say(f"Posts that would be erased: {len(posts):,}.")


def _finish(erased: int) -> None:
    from eventsite import cycle

    if erased:
        say(f"Posts erased: {erased:,}. Making counts, topics and summaries again ...")
    else:
        say(
            "Nothing stored goes by that name, so nothing was erased; it will be refused if it "
            "comes. Sources name authors by id, not handle: try --author-of with a post of theirs."
        )
    cycle.run_daily(now=timezone.now()).raise_first()


def _time(text: str) -> datetime:
    try:
        time = datetime.fromisoformat(text)
    except ValueError as error:
        raise ArgumentTypeError("expected a time such as 2021-05-13T09:30:00Z") from error
    return time if time.tzinfo else time.replace(tzinfo=UTC)
