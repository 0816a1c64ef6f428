import csv
from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from detection.core.errors import UserError
from detection.sources.verdicts import read_verdicts
from eventsite.events.thresholds import current_method
from eventsite.lab.sweep import MU_MAX_STEPS, Judged, Outcome, sweep
from eventsite.lab.team_evaluation import TeamEvaluation
from eventsite.lab.trials import try_thresholds
from eventsite.management.base import PlainCommand, add_reading_options, input_file
from eventsite.storage import database


class Command(PlainCommand):
    help = "Print precision, recall and F1 for each threshold, on your team's labels or a file's."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", metavar="FILE", help="with mu_max and verified")
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        if options["file"]:
            rows = read_verdicts(input_file(options["file"], options)).iter_rows()
            judged = [Judged(number, *row) for number, row in enumerate(rows)]
            self._print("min_mu_max", [(o.threshold, o) for o in sweep(judged, MU_MAX_STEPS)])
            return
        database.prepare()
        team = TeamEvaluation(current_method())
        if team.awaits_trials:
            try_thresholds(team.method, now=timezone.now())
            team = TeamEvaluation(team.method)
        if not team.judged:
            raise UserError("no keyword alarm has a verdict yet; label some in the dashboard")
        self._print(team.threshold_name, [(each.value, each.outcome) for each in team.settings])

    def _print(self, threshold_name: str, outcomes: list[tuple[float, Outcome]]) -> None:
        table = csv.writer(self.stdout, lineterminator="\n")
        table.writerow([threshold_name, "caught", "false", "missed", "precision", "recall", "f1"])
        for value, outcome in outcomes:
            shares = outcome.precision, outcome.recall, outcome.f1
            counts = outcome.caught, outcome.false_events, len(outcome.missed)
            table.writerow(
                [f"{value:g}", *counts, *(s if s is None else round(s, 4) for s in shares)]
            )
