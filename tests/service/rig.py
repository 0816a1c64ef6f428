"""Servers, receivers of notices, and commands that each have a home of their own."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import cached_property
from itertools import count
from pathlib import Path

import psycopg
from celery import Celery

from eventsite.embedded import layout, postgres, valkey
from tests import local_server, mail_server
from tests.service import scenario

ROOT = Path(__file__).parents[2]
DATABASE = "site"
_serial = count()


def wait_for(condition, *processes):
    """Return the condition's first true value. None of the processes may end before then."""
    deadline = time.monotonic() + 180
    while not (result := condition()):
        assert time.monotonic() < deadline
        for process in processes:
            assert process.poll() is None, process.errors.read_text()
        time.sleep(0.02)
    return result


def _answer_slowly(request):
    """Leave time for a fault between sending a notice and marking it sent."""
    time.sleep(0.05)
    return 200, {}, b""


class Rig(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.home, self.processes = folder, folder / "servers", []
        self.sockets = layout.socket_folder(self.home)
        self.receiver = self.enter_context(local_server.serving(_answer_slowly))
        self.inbox = self.enter_context(mail_server.receiving())
        self.env = os.environ | {
            "DATABASE_URL": f"postgres://eventsite@/{DATABASE}?host={self.sockets}",
            "CELERY_BROKER_URL": layout.broker_url(self.home),
            "EVENTSITE_SMTP_URL": f"smtp://127.0.0.1:{self.inbox.port}",
        }
        self.callback(shutil.rmtree, self.sockets, ignore_errors=True)
        self.callback(postgres.stop, self.home)
        self.callback(valkey.stop, self.home)
        self.start_servers()

    def start_servers(self):
        postgres.start(self.home)
        valkey.start(self.home)

    def sql(self, statement, database=DATABASE):
        address = {"host": str(self.sockets), "user": layout.ROLE, "dbname": database}
        with psycopg.connect(**address, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def reset(self, template="template0"):
        self.sql(f"DROP DATABASE IF EXISTS {DATABASE} WITH (FORCE)", "postgres")
        self.sql(f"CREATE DATABASE {DATABASE} TEMPLATE {template}", "postgres")
        # Until a checkpoint, a copied sequence counts on values that it logged in the original,
        # and a crash would take it back.
        self.sql("CHECKPOINT")
        self.receiver.requests.clear()
        self.inbox.messages.clear()

    @cached_property
    def history(self):
        """The name of a database with old events, labels and subscriptions, to copy."""
        self.reset()
        self.call(scenario.set_up, str(self.folder), self.receiver.url)
        self.sql(f"CREATE DATABASE history TEMPLATE {DATABASE}", "postgres")
        return "history"

    @cached_property
    def news(self):
        """A file of the latest days' posts."""
        return scenario.write_latest(self.folder / "latest.csv")

    def start(self, *arguments, module="eventsite", **env):
        home = self.folder / f"home{next(_serial)}"
        output, errors = home.with_suffix(".out"), home.with_suffix(".err")
        with output.open("w") as out, errors.open("w") as err:
            process = subprocess.Popen(
                [sys.executable, "-m", module, *map(str, arguments)],
                env=self.env | {"EVENTSITE_HOME": str(home)} | env,
                cwd=ROOT,
                stdout=out,
                stderr=err,
            )
        process.home, process.output, process.errors = home, output, errors
        self.processes.append(process)
        return process

    def run(self, *arguments, **env):
        process = self.start(*arguments, **env)
        assert process.wait(180) == 0, process.errors.read_text()
        return process.output.read_text()

    def fail(self, *arguments, **env):
        """Return the one line of an expected failure."""
        process = self.start(*arguments, **env)
        assert process.wait(180) == 1
        (line,) = process.errors.read_text().splitlines()
        return line

    def call(self, function, *arguments, **env):
        """Run a function of the tests in a process of the product."""
        code = f"import {function.__module__} as module; module.{function.__name__}(*{arguments!r})"
        return self.run("shell", "--no-imports", "--command", code, **env)

    def ask_for(self, task):
        with (
            Celery(set_as_current=False) as app,
            app.connection(layout.broker_url(self.home)) as to,
        ):
            app.send_task(f"eventsite.tasks.{task}", queue="eventsite", connection=to)

    def delivered(self):
        """Return the id of each notice that arrived, as often as it did."""
        by_web = [json.loads(request.body)["id"] for request in self.receiver.requests]
        return by_web + [
            mail["Message-ID"].strip("< ").split("@")[0] for mail in self.inbox.messages
        ]

    def end_processes(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.processes.clear()
