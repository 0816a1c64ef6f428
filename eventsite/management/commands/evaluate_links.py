from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

import polars as pl

from detection.core.errors import UserError
from eventsite.management.base import DatabaseCommand, add_reading_options, input_file, say
from summaries.pipelines.news import link_evaluation
from summaries.sources.known_events import read_known_events


class Command(DatabaseCommand):
    help = "F0.5 of the links to news: by best, by the paper's TNT, and by TNT with LDA's terms."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", nargs="?", metavar="FILE", help="day,headline (default: your team's marks)"
        )
        parser.add_argument(
            "--offer",
            type=int,
            metavar="N",
            help="put every method's first article on the N strongest events' pages, to be marked",
        )
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        if options["offer"] is not None:
            offered = link_evaluation.offer(max(options["offer"], 0))
            say(f"Articles offered for marking, under News on their events' pages: {offered:,}.")
            return
        scores = link_evaluation.score(_cases(options))
        rows = [
            {"method": method, **asdict(score)}
            | {"precision": score.precision, "recall": score.recall, "f0.5": score.f_half}
            for method, score in scores.items()
        ]
        self.stdout.write(pl.DataFrame(rows).write_csv(float_precision=3), ending="")
        if any(score.unjudged for score in scores.values()):
            say("Articles that nobody has marked are left out. See --offer.")


def _cases(options: dict[str, Any]) -> list[link_evaluation.Case]:
    if not options["file"]:
        if not (cases := link_evaluation.marked_cases()):
            raise UserError("no link has been marked yet; mark some on events' pages, or give FILE")
        return cases
    file = input_file(options["file"], options)
    known = read_known_events(file)
    if not (cases := link_evaluation.known_cases(known)):
        raise file.error("none of its days has an event")
    if len(cases) < len(known):
        say(f"Rows left out, since their day has no event: {len(known) - len(cases):,}.")
    return cases
