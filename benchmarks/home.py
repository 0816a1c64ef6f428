"""An installation of the benchmarks' own, used through commands as a user would."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Argument = str | Path
_METER = Path(__file__).with_name("meter.py")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # The command's own peak, without the database server.
    output: str = ""

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.megabytes, other.megabytes))


@dataclass(frozen=True)
class Home:
    folder: Path

    @property
    def environment(self) -> dict[str, str]:
        """Never the user's own servers or settings."""
        ours = ("EVENTSITE_", "DATABASE_URL", "CELERY_BROKER_URL")
        inherited = {name: text for name, text in os.environ.items() if not name.startswith(ours)}
        return inherited | {
            "EVENTSITE_HOME": str(self.folder / "home"),
            "EVENTSITE_API_REQUESTS_A_MINUTE": "1000000",
            "DJANGO_SETTINGS_MODULE": "eventsite.settings",
        }

    def run(self, *arguments: Argument, module: str = "eventsite") -> Cost:
        """Time a whole command, start-up included. Only the end of its output is kept."""
        figures = self.folder / "cost"
        command = [sys.executable, "-S", _METER, figures, sys.executable, "-m", module, *arguments]
        with tempfile.TemporaryFile() as out:
            done = subprocess.run(command, env=self.environment, stdout=out, stderr=subprocess.PIPE)
            if done.returncode:
                sys.exit(f"{arguments[0]} failed: {done.stderr.decode()}")
            out.seek(max(out.tell() - 100_000, 0))
            seconds, megabytes = map(float, figures.read_text().split())
            return Cost(seconds, megabytes, out.read().decode(errors="ignore"))

    def python(self, code: str) -> str:
        """Return what the code prints, with the database at hand."""
        return self.run("shell", "--verbosity=0", "--command", code).output.strip()

    @contextmanager
    def started(self, *arguments: Argument) -> Iterator[subprocess.Popen[str]]:
        command = [sys.executable, "-m", "eventsite", *arguments]
        with subprocess.Popen(
            command,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as process:
            try:
                yield process
            finally:
                process.terminate()


@contextmanager
def new_home(under: Path | None = None) -> Iterator[Home]:
    with tempfile.TemporaryDirectory(dir=under) as folder:
        home = Home(Path(folder))
        try:
            yield home
        finally:
            home.run("stop")
