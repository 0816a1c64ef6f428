from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from detection.core.errors import printable
from detection.models import Import
from eventsite.imports import undoing
from eventsite.management import steps
from eventsite.management.base import DatabaseCommand, counted, operator, say

_NOUNS: dict[str, str] = {
    Import.Kind.POSTS: "post",
    Import.Kind.NEWS: "article",
    Import.Kind.COUNTS: "value",
}


class Command(DatabaseCommand):
    help = "Say what an import added and, with --yes, take it out again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", type=int, metavar="ID", help="as the imports command lists it")
        parser.add_argument("--yes", action="store_true", help="go ahead")

    def handle(self, **options: Any) -> None:
        planned = undoing.plan(options["id"])
        if planned.record.undone_at:
            say(f"Import {planned.record.id} has been undone already.")
        else:
            self.stdout.write("\n".join(_described(planned)))
        if not options["yes"]:
            say("Nothing was changed. Add --yes to go ahead.")
            return
        undoing.undo(options["id"], person=operator(), now=timezone.now())
        steps.detect()


def _described(plan: undoing.Plan) -> list[str]:
    record = plan.record
    noun = _NOUNS.get(record.kind, "row")
    lines = [printable(f"To remove: {counted(plan.going, noun)} from {record.file}.")]
    if plan.staying:
        lines.append(f"To keep, since they also came another way: {counted(plan.staying, noun)}.")
    if record.kind == Import.Kind.NEWS and plan.going:
        lines.append("People's marks on links to those articles go too.")
    if plan.has_purged_days:
        lines.append("Some of its days have been purged. Their counts and events stay as they are.")
    return lines
