"""Which process is serving a home. A lock, unlike a process id, cannot outlive its holder."""

import fcntl
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from detection.core.errors import UserError
from eventsite.embedded import layout
from eventsite.embedded.processes import wait_until


@dataclass(frozen=True)
class Holder:
    pid: int
    url: str


@contextmanager
def holding(home: Path, url: str, *, demo: bool) -> Iterator[None]:
    layout.make_home(home)
    with _path(home, demo).open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.truncate(0)
        print(os.getpid(), url, file=file, flush=True)
        yield


def holder(home: Path, *, demo: bool) -> Holder | None:
    if not _path(home, demo).exists():
        return None
    with _path(home, demo).open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            pid, url = file.read().split()
            return Holder(int(pid), url)
    return None


def refuse_if_held(home: Path, *, demo: bool) -> None:
    if other := holder(home, demo=demo):
        raise UserError(f"already serving at {other.url}/; end that first, or run stop")


def stop_holder(home: Path, *, demo: bool) -> None:
    if running := holder(home, demo=demo):
        os.kill(running.pid, signal.SIGTERM)
        wait_until(lambda: holder(home, demo=demo) is None, "the web site to stop")


def _path(home: Path, demo: bool) -> Path:
    return home / ("demo.lock" if demo else "serve.lock")
