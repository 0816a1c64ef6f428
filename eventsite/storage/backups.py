"""Everything stored, to one file and back, with PostgreSQL's own programs."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from psycopg import pq
from psycopg.conninfo import make_conninfo

from detection.core.errors import UserError
from detection.pipelines.db import bulk
from eventsite.embedded import runtime
from eventsite.events import changes
from eventsite.storage import database

# Rows that come of merely running. An installation with no others is empty.
_BOOKKEEPING = (
    *("auth.Permission", "contenttypes.ContentType", "sessions.Session", "axes.AccessAttempt"),
    *("detection.Area", "detection.Installation", "detection.Retention", "detection.Stage"),
    *("eventsite.Alert", "eventsite.ChangeLog", "eventsite.Submission", "summaries.NewsSeen"),
    "detection.Piece",
)


def write(path: Path) -> None:
    """Write one moment's state, while work goes on. The file appears whole or not at all."""
    if path.exists():
        raise UserError(f"{path}: already exists; name a new file")
    if not path.parent.is_dir():
        raise UserError(f"{path.parent}: no such folder")
    # Sessions would let a restored copy take the original's cookies. PostGIS fills its table.
    tables = "django_session", "spatial_ref_sys", "detection_piece"
    left_out = [f"--exclude-table-data={table}" for table in tables]
    options = ["--format=custom", "--compress=1", *left_out, _server()]
    with _draft(path) as draft:
        _run("pg_dump", options, f"{path}: not written", output=draft)
        os.fsync(draft)


@contextmanager
def _draft(path: Path) -> Iterator[int]:
    """Yield a private file that becomes `path` at the end, and until then has no name.

    macOS and some network disks cannot name a file later, so there it is `*.partial` meanwhile.
    """
    partial = None
    try:
        draft = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o600)
    except (AttributeError, OSError):
        draft, name = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
        partial = Path(name)
    try:
        yield draft
        if partial:
            partial.rename(path)
        else:
            # Only when given a descriptor does Python follow the link to the open file.
            os.link(f"/proc/self/fd/{draft}", path, src_dir_fd=draft)
    finally:
        os.close(draft)
        if partial:
            partial.unlink(missing_ok=True)


def restore(path: Path) -> None:
    """Fill an empty installation, then migrate it. If the file is damaged, it stays empty."""
    if not path.is_file():
        raise UserError(f"{path}: no such file")
    refusal = f"{path}: not a backup of eventsite"
    contents = _run("pg_restore", ["--list", str(path.absolute())], refusal)
    if not (ours := re.search(r' TABLE ([^"\n]+) detection_event ', contents)):
        raise UserError(refusal)
    _drop_empty_tables()
    options = ["--single-transaction", "--no-owner", "--no-privileges", "--no-comments"]
    # A server's extensions, and their schemas such as `tiger`, are its own and not the backup's.
    options.append(f"--schema={ours[1]}")
    if ours[1] != "public":
        bulk.execute(f"CREATE SCHEMA IF NOT EXISTS {connection.ops.quote_name(ours[1])}")
    try:
        _run("pg_restore", [*options, _server(), str(path.absolute())], f"{path}: not restored")
    finally:
        database.prepare()
    changes.void_cursors()
    bulk.execute("ANALYZE")


def held() -> list[str]:
    """Return the kinds of thing that this installation holds."""
    kinds = [m for m in apps.get_models() if m._meta.managed and m._meta.label not in _BOOKKEEPING]
    return [str(kind._meta.verbose_name_plural) for kind in kinds if kind._base_manager.exists()]


@transaction.atomic
def _drop_empty_tables() -> None:
    """Take away what the migrations made, since the backup may be of an earlier schema."""
    names = [*connection.introspection.django_table_names(), "django_migrations"]
    tables = ", ".join(map(connection.ops.quote_name, names))
    _refuse_unless_empty()
    bulk.execute(f"LOCK TABLE {tables}")
    _refuse_unless_empty()
    functions = bulk.read(
        "SELECT DISTINCT tgfoid::regproc FROM pg_trigger "
        "WHERE NOT tgisinternal AND tgrelid = ANY(%(tables)s::regclass[])",
        {"tables": names},
        {"name": pl.String},
    )
    bulk.execute(f"DROP TABLE {tables} CASCADE")
    bulk.execute(f"DROP FUNCTION {', '.join(functions['name'])}")


def _refuse_unless_empty() -> None:
    if kinds := held():
        raise UserError(
            f"this installation already holds {', '.join(kinds[:3])}; "
            "restore into a new EVENTSITE_HOME, or an empty database"
        )


def _server() -> str:
    """Return the option that names the database. Its password goes by the environment."""
    given = connection.get_connection_params()
    names = {option.keyword.decode() for option in pq.Conninfo.get_defaults()} - {"password"}
    return "--dbname=" + make_conninfo(**{name: given[name] for name in names & set(given)})


def _program(name: str) -> str | Path:
    """Return the machine's own program if it is of an outside server's version, or else ours."""
    if not settings.EMBEDDED_DATABASE and (own := shutil.which(name)):
        version = subprocess.run([own, "--version"], capture_output=True, text=True).stdout
        if f"(PostgreSQL) {connection.get_database_version()[0]}." in version:
            return own
    return runtime.program(name)


def _run(name: str, arguments: list[str], failure: str, output: int = subprocess.PIPE) -> str:
    password = connection.settings_dict["PASSWORD"]
    done = subprocess.run(
        [_program(name), "--no-password", *arguments],
        env=os.environ | ({"PGPASSWORD": password} if password else {}),
        stdout=output,
        stderr=subprocess.PIPE,
        errors="replace",
    )
    if done.returncode:
        raise UserError(f"{failure} ({' '.join(done.stderr.split())[:400]})")
    return done.stdout
