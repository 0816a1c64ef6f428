"""An installation of the benchmarks' own, used through commands as a user would."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Argument = str | Path
_KILOBYTES = 1 if sys.platform == "linux" else 1024  # The unit of `ru_maxrss`.


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # The command's own peak, without the database server.
    output: str = ""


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
        command = [sys.executable, "-m", module, *arguments]
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
            started = time.perf_counter()
            process = subprocess.Popen(command, env=self.environment, stdout=out, stderr=errors)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            errors.seek(0)
            if process.returncode:
                sys.exit(f"{arguments[0]} failed: {errors.read().decode()}")
            out.seek(max(out.tell() - 100_000, 0))
            return Cost(
                seconds, usage.ru_maxrss / _KILOBYTES / 1024, out.read().decode(errors="ignore")
            )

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
