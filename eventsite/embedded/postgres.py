"""A private PostgreSQL for one home, reachable only through a Unix socket."""

import os
import pwd
import shutil
import signal
import subprocess
from pathlib import Path

from filelock import FileLock
from psycopg import pq

from detection.core.errors import UserError
from eventsite.embedded import layout, processes, runtime

FAST_SHUTDOWN_SECONDS = 20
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


def is_running(home: Path) -> bool:
    return processes.is_in_use(home / "postgres") and processes.is_listening(
        layout.postgres_socket(home)
    )


def start(home: Path) -> None:
    """Start the server if it is not running, making the home and its cluster if they are new."""
    try:
        _start(home)
    except (UserError, OSError) as error:
        if layout.is_full(home):
            raise UserError(layout.disk_is_full(home)) from error
        raise


def _start(home: Path) -> None:
    layout.make_home(home)
    data, log, account = home / "postgres", home / "postgres.log", layout.postgres_account()
    with FileLock(home / "postgres.lock"):
        layout.claim(layout.socket_folder(home), account)
        # A server that has lost one of its processes refuses connections while it recovers.
        processes.wait_until(
            lambda: not is_running(home) or _is_ready(home), "PostgreSQL to recover"
        )
        if is_running(home):
            return
        _end_server(data)
        _vacate_socket(home)
        if not data.exists():
            _make_cluster(data, account)
        _allow_only_this_user(data)
        (data / "postmaster.pid").unlink(missing_ok=True)
        settings = SETTINGS | {"unix_socket_directories": layout.socket_folder(home)}
        command = [str(runtime.program("postgres")), "-D", str(_address(data, account))]
        command += [f"--{name}={value}" for name, value in settings.items()]
        processes.launch(
            command, folder=data, log=log, is_ready=lambda: _is_ready(home), account=account
        )


def stop(home: Path) -> None:
    if processes.is_in_use(home / "postgres"):
        with FileLock(home / "postgres.lock"):
            _end_server(home / "postgres")


def _end_server(data: Path) -> None:
    """A fast shutdown can hang if asked for during recovery. An immediate one loses nothing."""
    if processes.is_in_use(data):
        processes.interrupt(data / "postmaster.pid")
        if not processes.comes_true(lambda: not processes.is_in_use(data), FAST_SHUTDOWN_SECONDS):
            processes.interrupt(data / "postmaster.pid", signal.SIGQUIT)
        processes.wait_until(lambda: not processes.is_in_use(data), "PostgreSQL to stop")


def _vacate_socket(home: Path) -> None:
    """End any server still on the socket, whose home was at this path but has gone."""
    lock = Path(f"{layout.postgres_socket(home)}.lock")
    if processes.is_listening(layout.postgres_socket(home)):
        processes.interrupt(lock)
        processes.wait_until(lambda: not lock.exists(), "an old PostgreSQL to stop")
    lock.unlink(missing_ok=True)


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


def _is_ready(home: Path) -> bool:
    address = f"host={layout.socket_folder(home)} port={layout.PORT} user={layout.ROLE}"
    return pq.PGconn.ping(f"{address} dbname=postgres".encode()) == pq.Ping.OK
