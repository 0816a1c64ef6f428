"""Servers that outlive the command that started them.

A server and its children inherit a lock on its folder. That lock, unlike a process id or a socket,
says truly whether anything is using the folder, even after a crash, a copy or a rename.
"""

import fcntl
import os
import pwd
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from detection.core.errors import UserError

# Long enough for PostgreSQL to recover from a crash in the middle of a large import.
PATIENCE_SECONDS = 300


def is_listening(path: Path) -> bool:
    """Connect and see. Process ids mislead: they linger as zombies, and are reused."""
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


def interrupt(lock_file: Path, how: signal.Signals = signal.SIGINT) -> None:
    """Ask for a shutdown from the process named on the file's first line, if it is there."""
    with suppress(FileNotFoundError, ProcessLookupError):
        os.kill(int(lock_file.read_text().split()[0]), how)


def is_in_use(folder: Path) -> bool:
    try:
        with _opened(folder) as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def wait_until(is_done: Callable[[], bool], what: str) -> None:
    if not comes_true(is_done, PATIENCE_SECONDS):
        raise UserError(f"gave up waiting for {what}")


def comes_true(is_done: Callable[[], bool], within_seconds: float) -> bool:
    deadline = time.monotonic() + within_seconds
    while not is_done():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def options_for(account: pwd.struct_passwd | None) -> dict[str, Any]:
    """Return the `subprocess` options of a server: a bare environment, and perhaps another user."""
    options: dict[str, Any] = {"env": {"PATH": "/usr/bin:/bin", "LC_ALL": "C"}, "umask": 0o077}
    if account:
        options |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    return options | {"stdin": subprocess.DEVNULL}


def launch(
    command: Sequence[str],
    *,
    folder: Path,
    log: Path,
    is_ready: Callable[[], bool],
    account: pwd.struct_passwd | None = None,
) -> None:
    """Start a server in a session of its own, and wait until it is ready."""
    log.touch(mode=0o600)
    with log.open("ab") as output, _opened(folder) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdout=output,
            stderr=output,
            start_new_session=True,
            pass_fds=[lock],
            **options_for(account),
        )
    wait_until(lambda: process.poll() is not None or is_ready(), f"a server to start; see {log}")
    if process.returncode is not None:
        last_lines = " ".join(log.read_text(errors="replace").splitlines()[-2:])
        raise UserError(f"{Path(command[0]).name} did not start ({last_lines}); see {log}")
