"""A private PostgreSQL for one home, reachable only through a Unix socket."""

import os
import pwd
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from psycopg import pq

from detection.core.errors import UserError
from eventsite.embedded import layout, processes, runtime

SETTINGS = {
    "listen_addresses": "",
    "port": layout.PORT,
    "shared_buffers": "512MB",
    "work_mem": "32MB",
    "max_wal_size": "4GB",
    "random_page_cost": "1.1",
    "jit": "off",
    # There is no replica to feed, and a new partition then loads without being logged twice.
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "log_min_error_statement": "panic",  # Statements can hold posts.
    "log_checkpoints": "off",
}
_START_ATTEMPTS = 10


def is_running(home: Path) -> bool:
    """Whether this home's server is up. One whose home was deleted and made again is not."""
    pid = _listening_pid(home)
    return pid is not None and pid == _first_number(home / "postgres" / "postmaster.pid")


def start(home: Path) -> None:
    """Start the server if it is not running, making the home and its cluster if they are new."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    data, log, account = home / "postgres", home / "postgres.log", layout.postgres_account()
    with FileLock(home / "postgres.lock"):
        layout.claim(layout.socket_folder(home), account)
        if is_running(home) and _is_ready(home):
            return
        stop(home)
        if not data.exists():
            _make_cluster(data, account)
        _allow_only_this_user(data)
        settings = SETTINGS | {"unix_socket_directories": layout.socket_folder(home)}
        command = [str(runtime.program("postgres")), "-D", str(_address(data, account))]
        command += [f"--{name}={value}" for name, value in settings.items()]
        # After a crash it refuses to start until the old server's children have ended.
        for _ in range(_START_ATTEMPTS):
            _clear_stale_locks(home, data)
            if processes.launch(
                command, folder=data, log=log, is_ready=lambda: _is_ready(home), account=account
            ):
                return
            time.sleep(0.3)
        raise processes.failure("PostgreSQL", log)


def stop(home: Path) -> None:
    if pid := _listening_pid(home):
        os.kill(pid, signal.SIGINT)
        # The socket closes before the last checkpoint ends; its lock file goes after.
        processes.wait_until(lambda: not _socket_lock(home).exists(), "PostgreSQL to stop")


def _make_cluster(data: Path, account: pwd.struct_passwd | None) -> None:
    draft = data.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    layout.claim(draft, account)
    options = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin"]
    options += ["--builtin-locale=C.UTF-8", f"--username={layout.ROLE}", "--auth=reject"]
    done = subprocess.run(
        [runtime.program("initdb"), "-D", _address(draft, account), *options],
        cwd=draft,
        capture_output=True,
        text=True,
        **processes.options_for(account),
    )
    if done.returncode:
        raise UserError(f"{data}: could not make a database ({' '.join(done.stderr.split())})")
    draft.rename(data)


def _address(data: Path, account: pwd.struct_passwd | None) -> Path:
    """Return a path by which a server started inside its data folder can reach that folder.

    `nobody` may not pass through a private home. Linux's link to the working directory skips
    the folders above, so they need not be opened up.
    """
    link = Path("/proc/self/cwd")
    return link if account and link.exists() else data


def _allow_only_this_user(data: Path) -> None:
    (data / "pg_hba.conf").write_text(f"local all {layout.ROLE} peer map=owner\n")
    user = pwd.getpwuid(os.geteuid()).pw_name
    (data / "pg_ident.conf").write_text(f'owner "{user}" {layout.ROLE}\n')


def _clear_stale_locks(home: Path, data: Path) -> None:
    """Make a dead server's lock files name no process, so that a reused id cannot block a start.

    PostgreSQL disregards its parent's id, and still checks that the old shared memory is unused.
    """
    _socket_lock(home).unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        lock = data / "postmaster.pid"
        lock.write_text("\n".join([str(os.getpid()), *lock.read_text().split("\n")[1:]]))


def _is_ready(home: Path) -> bool:
    address = f"host={layout.socket_folder(home)} port={layout.PORT} user={layout.ROLE}"
    return pq.PGconn.ping(f"{address} dbname=postgres".encode()) == pq.Ping.OK


def _listening_pid(home: Path) -> int | None:
    is_up = processes.is_listening(layout.postgres_socket(home))
    return _first_number(_socket_lock(home)) if is_up else None


def _socket_lock(home: Path) -> Path:
    return Path(f"{layout.postgres_socket(home)}.lock")


def _first_number(path: Path) -> int | None:
    try:
        return int(path.read_text().split()[0])
    except (OSError, ValueError, IndexError):
        return None
