"""A private Valkey for one home. It keeps nothing: the state of all work is in PostgreSQL."""

import socket
from pathlib import Path

from filelock import FileLock

from eventsite.embedded import layout, processes, runtime


def is_running(home: Path) -> bool:
    return processes.is_listening(layout.valkey_socket(home))


def start(home: Path) -> None:
    layout.make_home(home)
    path, folder, log = layout.valkey_socket(home), home / "valkey", home / "valkey.log"
    # A second server would silently take the socket over from the first.
    with FileLock(home / "valkey.lock"):
        layout.claim(path.parent)
        if is_running(home):
            return
        stop(home)
        folder.mkdir(exist_ok=True)
        command = [str(runtime.program("valkey-server")), "--port", "0", "--unixsocket", str(path)]
        command += ["--save", "", "--appendonly", "no", "--pidfile", "pid"]
        processes.launch(command, folder=folder, log=log, is_ready=lambda: is_running(home))


def stop(home: Path) -> None:
    """A server may have lost its socket, as when /tmp is cleaned, or its home."""
    folder = home / "valkey"
    if processes.is_in_use(folder):
        processes.interrupt(folder / "pid")
    elif is_running(home):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(layout.valkey_socket(home)))
            connection.sendall(b"SHUTDOWN NOSAVE\r\n")
            connection.recv(1)
    processes.wait_until(
        lambda: not (processes.is_in_use(folder) or is_running(home)), "Valkey to stop"
    )
