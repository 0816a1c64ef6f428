"""Getting the database ready: started, created and migrated."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from psycopg import errors, sql

from detection.core.errors import UserError
from detection.pipelines.db.locks import held
from eventsite.embedded import layout, postgres
from eventsite.locks import SCHEMA


def start() -> None:
    """Start the embedded server if it is in use. Make the database if it is ours to make."""
    if settings.EMBEDDED_DATABASE:
        postgres.start(settings.HOME)
    if settings.EMBEDDED_DATABASE or settings.DEMO:
        with _server() as server, suppress(errors.DuplicateDatabase, errors.UniqueViolation):
            name = connection.settings_dict["NAME"]
            if not server.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
                server.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))


def prepare() -> None:
    start()
    executor = MigrationExecutor(connection)
    _refuse_later_schema(executor.loader)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        with held(SCHEMA):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def explain(error: OperationalError) -> str:
    """Say why the database failed. When its log fills the disk, the server can only hang up."""
    is_full = isinstance(error.__cause__, errors.DiskFull)
    if settings.EMBEDDED_DATABASE and (is_full or layout.is_full(settings.HOME)):
        return layout.disk_is_full(settings.HOME)
    if is_full:
        return "the database server's disk is full. Nothing stored is lost; make room and try again"
    return f"the database failed: {' '.join(str(error).split())}"


def reset_demo() -> None:
    """Replace the demo's database with an empty one."""
    if not settings.DEMO:
        raise RuntimeError("Only the demo's database may be dropped.")
    connection.close()
    with _server() as server:
        name = sql.Identifier(connection.settings_dict["NAME"])
        server.execute(sql.SQL("DROP DATABASE {} WITH (FORCE)").format(name))
    prepare()


def _refuse_later_schema(loader: MigrationLoader) -> None:
    """This version would misread, or spoil, what a later one has stored."""
    squashed = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    for app, name in sorted(
        set(loader.applied_migrations) - set(loader.disk_migrations) - squashed
    ):
        if app in ("detection", "summaries", "eventsite"):
            raise UserError(
                f"the database is from a later version of eventsite ({app} {name}); install that"
            )


@contextmanager
def _server() -> Iterator[psycopg.Connection]:
    """Connect to the server's maintenance database."""
    params: dict[str, Any] = connection.get_connection_params() | {"dbname": "postgres"}
    with connection.wrap_database_errors, psycopg.connect(**params, autocommit=True) as server:
        yield server
