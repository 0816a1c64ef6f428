"""Where the embedded servers' programs and sockets are, and whom they run as."""

import hashlib
import os
import pwd
import shutil
import stat
from pathlib import Path
from urllib.parse import quote

import platformdirs

from detection.core.errors import UserError

ROLE = "eventsite"
DATABASE = "eventsite"
PORT = 5432  # Only part of the socket's name: nothing listens on the network.


def postgres_account() -> pwd.struct_passwd | None:
    """PostgreSQL refuses to run as root, so for root it runs as `nobody`."""
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else None


def cache_folder() -> Path:
    """One for all of a user's homes. Root's is outside root's home, which `nobody` cannot enter."""
    as_root = postgres_account() is not None
    return (platformdirs.site_cache_path if as_root else platformdirs.user_cache_path)("eventsite")


def socket_folder(home: Path) -> Path:
    """Not in the home, since a socket's path must be short and free of commas."""
    digest = hashlib.sha256(os.fsencode(home)).hexdigest()[:16]
    return Path(f"/tmp/eventsite-{os.geteuid()}-{digest}")


def postgres_socket(home: Path) -> Path:
    return socket_folder(home) / f".s.PGSQL.{PORT}"


def valkey_socket(home: Path) -> Path:
    return socket_folder(home).with_suffix(".valkey") / "socket"


def broker_url(home: Path) -> str:
    return "redis+socket://" + quote(str(valkey_socket(home)))


def make_home(home: Path) -> None:
    """Make the home, if it is new, so that only this user can enter it."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)


def is_full(home: Path) -> bool:
    """PostgreSQL's log grows 16 MB at a time, and a failure frees the piece that did not fit."""
    return home.exists() and shutil.disk_usage(home).free < 32 * 1024**2


def disk_is_full(home: Path) -> str:
    return f"{home}: the disk is full. Nothing stored is lost; make room and try again"


def claim(folder: Path, account: pwd.struct_passwd | None = None) -> None:
    """Make a folder that only this user, or the account, can enter; refuse anyone else's."""
    try:
        folder.mkdir(mode=0o700)
    except FileExistsError:
        found = folder.lstat()
        owner = account.pw_uid if account else os.geteuid()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != owner or found.st_mode & 0o077:
            raise UserError(f"{folder}: open to another user; remove it and try again") from None
    else:
        if account:
            os.chown(folder, account.pw_uid, account.pw_gid)
