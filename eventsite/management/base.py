"""What our commands share."""

import codecs
import getpass
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from detection.core.errors import UserError
from detection.sources.files import scratch
from detection.sources.files.input_file import InputFile


def say(message: str) -> None:
    print(message, file=sys.stderr)


def operator() -> str:
    """Return the login of whoever runs the command. A container's user may have none."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class PlainCommand(BaseCommand):
    """Results go to standard output and messages to standard error."""

    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        with ExitStack() as at_exit:
            return super().execute(*args, **options, at_exit=at_exit)


class DatabaseCommand(PlainCommand):
    """Starts the embedded database and migrates it first."""

    takes_real_data = False

    def needs_database(self, options: dict[str, Any]) -> bool:
        return True

    def execute(self, *args: Any, **options: Any) -> str | None:
        from eventsite.storage import database

        if self.takes_real_data and settings.DEMO:
            raise UserError("the demo holds simulated data only; unset EVENTSITE_DEMO")
        if self.needs_database(options):
            database.prepare()
        return super().execute(*args, **options)


def add_reading_options(parser: ArgumentParser, *, of_posts: bool = False) -> None:
    parser.add_argument(
        "--encoding", type=_encoding, default="utf-8", help="of tables (default: utf-8)"
    )
    parser.add_argument("--date-order", choices=["dmy", "mdy"], help="for dates such as 03/04/2021")
    parser.add_argument(
        "--column",
        type=_column,
        action="append",
        metavar="FIELD=NAME",
        help="read a column, by its name or number, as this field; repeat it to join several",
    )
    if of_posts:
        parser.add_argument(
            "--axes",
            choices=["as-named", "swapped"],
            help="swapped if lat holds longitudes (default: judged by the places)",
        )


def add_weeks_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--weeks", choices=["iso", "mmwr"], help="of 2024-W01 (default: iso, unless a heading says)"
    )


def add_source_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--source", metavar="NAME", help="count the posts apart, against their own baseline"
    )


def input_file(name: str, options: dict[str, Any]) -> InputFile:
    """Return the named file, where `-` is standard input. It lasts as long as the command."""
    path, at_exit = Path(name), options["at_exit"]
    if name == "-":
        name = "standard input"
        path = at_exit.enter_context(scratch.copied(sys.stdin.buffer, name))
    elif path.is_fifo():
        with path.open("rb") as pipe:
            path = at_exit.enter_context(scratch.copied(pipe, name))
    encoding, date_order = options["encoding"], options["date_order"]
    columns: dict[str, list[str]] = {}
    for field, column in options.get("column") or ():
        columns.setdefault(field, []).extend([column] if column else [])
    return InputFile(
        path, encoding, date_order, settings.TIME_ZONE, options.get("axes"), name, columns=columns
    )


def side_file(name: str, options: dict[str, Any]) -> InputFile:
    """Return a file that an option names. `--column` is about the command's main files only."""
    return replace(input_file(name, options), columns={})


def is_address(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def news_source(name: str, options: dict[str, Any]) -> InputFile | str:
    """Return an address as it is, and anything else as a file."""
    return name if is_address(name) else input_file(name, options)


@contextmanager
def with_progress(file: InputFile) -> Iterator[InputFile]:
    """Yield the file, with a bar that follows its reading if standard error is a terminal."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(escape(Path(file.name).name), total=1)
        yield replace(file, watcher=lambda share: bar.update(task, completed=share))


def _column(choice: str) -> tuple[str, str]:
    field, sign, column = choice.partition("=")
    if not sign:
        raise ArgumentTypeError('give a field and a column, as in created_at="Post Created"')
    return field.strip().lower(), column


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise ArgumentTypeError(f"{name!r} is not an encoding; try cp1252") from error
    return codecs.lookup(name).name
