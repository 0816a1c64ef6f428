from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from detection.core.errors import UserError
from detection.models.erasure import Retention
from eventsite.management.base import DatabaseCommand, say
from eventsite.privacy import retention


class Command(DatabaseCommand):
    help = "Say which old posts a retention period removes and, with --yes, remove them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        period = parser.add_mutually_exclusive_group()
        period.add_argument(
            "--days", type=int, help="keep so many days (default: the saved period)"
        )
        period.add_argument("--never", action="store_true", help="drop the saved period")
        parser.add_argument(
            "--daily", action="store_true", help="save the period, for `serve` to apply each day"
        )
        parser.add_argument("--yes", action="store_true", help="go ahead; there is no undo")

    def handle(self, **options: Any) -> None:
        if options["never"]:
            retention.set_period(None)
            say("No retention period is set: every post is kept.")
            return
        days = Retention.load().days if options["days"] is None else options["days"]
        if days is None:
            raise UserError("no retention period is set, so every post is kept; give --days")
        now = timezone.now()
        planned = retention.plan(days, now=now)
        self.stdout.write(_described(planned) if planned else "No post is due to be removed.")
        if held := retention.held_from(days, now=now):
            self.stdout.write(f"Posts from {held} stay for now: an alarm of that day is going on.")
        if files := retention.old_files(days, now=now):
            self.stdout.write(f"Files of rejected rows to delete from the home: {len(files):,}.")
        if not options["yes"]:
            say("Nothing was changed. Add --yes to go ahead.")
            return
        if options["daily"]:
            retention.set_period(days)
            say(f"From now on, `serve` removes posts once they are {days} days old.")
        if done := retention.purge(days, now=now):
            say(f"Posts removed: {done.posts:,}.")


def _described(plan: retention.Plan) -> str:
    return (
        f"To remove, from {plan.first_day} to {plan.last_day}: {plan.posts:,} posts, and "
        f"{plan.corrections:,} filter corrections on them.\n"
        f"To keep: those days' counts, {plan.events:,} events, and all labels, terms and news.\n"
        f"Afterwards, no post from {plan.last_day} or earlier can be imported."
    )
