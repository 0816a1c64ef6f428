from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.utils import timezone

from detection.core.errors import UserError
from detection.core.filters import labelling
from detection.core.filters.labelling import Marks, Trial
from detection.models import Classifier
from detection.pipelines.filters import classifiers, corrections, retraining, shipped_filters
from detection.sources.examples import read_examples
from eventsite.management.base import PlainCommand, add_reading_options, input_file, say

_OUTCOMES = {
    "better": "The new version is better.",
    "worse": "The new version is worse.",
    "unclear": "So few labels cannot tell them apart.",
}


class Command(PlainCommand):
    help = "Train a new version of a filter on your labels, and compare it with the one in use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="FILTER", help="illness, event or own-TYPE")
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--examples", metavar="FILE", help="first add a table of text,keep")
        instead.add_argument("--list", action="store_true", help="list the versions")
        instead.add_argument("--adopt", type=int, metavar="VERSION", help="put a version in use")
        instead.add_argument("--roll-back", action="store_true", help="undo the last adoption")
        instead.add_argument(
            "--rehearse",
            metavar="FILE",
            help="measure what labelling would gain, on a table of text,keep; stores nothing",
        )
        parser.add_argument("--labels", type=int, default=300, help="to rehearse (default: 300)")
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        from eventsite.storage import database

        name = options["name"]
        if options["rehearse"]:
            self._rehearse(name, options)
            return
        database.prepare()
        classifiers.check_name(name)
        current = classifiers.in_use(name, settings.METHOD)
        versions = Classifier.objects.filter(name=name, recipe=current.recipe).defer("weights")
        if options["list"]:
            for version in versions.order_by("id"):
                self.stdout.write(_line(version))
        elif options["roll_back"]:
            earlier = retraining.roll_back(current.id, user_id=None, now=timezone.now())
            say(f"Version {earlier.id} is in use again. Run `detect` to bring events up to date.")
        elif (number := options["adopt"]) is not None:
            if not versions.filter(id=number).exists():
                raise UserError(f"the {name} filter has no version {number}; see --list")
            retraining.adopt(number, user_id=None, now=timezone.now())
            say(f"Version {number} is in use. Run `detect` to bring events up to date.")
        else:
            self._retrain(name, options)

    def _retrain(self, name: str, options: dict[str, Any]) -> None:
        if options["examples"]:
            corrections.store_examples(
                name, read_examples(input_file(options["examples"], options))
            )
        version = retraining.retrain(name, settings.METHOD, user_id=None, now=timezone.now())
        trial = Trial.from_json(version.trial or {})
        self.stdout.write(f"Held-out labels: {trial.labels:,}")
        self.stdout.write(f"Version {version.rival_id}, in use: {_figures(trial.current)}")
        self.stdout.write(f"Version {version.id}, new: {_figures(trial.new)}")
        say(f"{_OUTCOMES[trial.outcome]} To use it: train_filter {name} --adopt {version.id}")

    def _rehearse(self, name: str, options: dict[str, Any]) -> None:
        from detection.core.filters import learning

        if name not in shipped_filters.RECIPES and not name.startswith(classifiers.OWN):
            raise UserError(f"no filter is called {name!r}; give illness, event or own-TYPE")
        file, labels = input_file(options["rehearse"], options), options["labels"]
        examples = read_examples(file).select("text", "keep")
        if not 0 < labels < (distinct := labelling.digests(examples["text"]).n_unique()):
            raise file.error(f"--labels must be above 0 and below its {distinct:,} distinct texts")
        start = classifiers.shipped_filter(name, settings.METHOD)
        shipped = shipped_filters.examples(name, start.recipe)
        before, after = learning.rehearse(start, shipped, examples, labels)
        self.stdout.write(f"Texts never offered: {after.right + after.wrong:,}")
        self.stdout.write(f"As shipped: {_figures(before)}")
        self.stdout.write(f"After {labels:,} labels: {_figures(after)}")


def _figures(marks: Marks) -> str:
    return (
        f"macro-F1 {marks.macro_f1:.3f}, "
        f"{marks.wrongly_dropped:,} wrongly dropped, {marks.wrongly_kept:,} wrongly kept"
    )


def _line(version: Classifier) -> str:
    parts = [f"{version.id}:", f"{len(version.lessons):,} labels"]
    if version.trial:
        trial = Trial.from_json(version.trial)
        parts.append(
            f"(held-out macro-F1 {trial.new.macro_f1:.3f}, "
            f"against {trial.current.macro_f1:.3f} for version {version.rival_id})"
        )
    return " ".join([*parts, "IN USE"] if version.is_in_use else parts)
