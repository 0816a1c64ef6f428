import threading

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from detection.core.errors import UserError
from eventsite.jobs.turns import turn
from eventsite.storage import database
from tests.service.rig import wait_for


def test_a_later_versions_database_is_refused(db):
    MigrationRecorder(connection).record_applied("detection", "9999_from_the_future")
    with pytest.raises(UserError, match="later version"):
        database.prepare()


def test_behind_a_running_task_one_waits_and_the_rest_leave(db):
    steps = []

    def take_turn():
        with turn("test") as is_needed:
            steps.append("ran" if is_needed else "left")

    def is_anyone_waiting():
        with connection.cursor() as cursor:
            cursor.execute("SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
            return cursor.rowcount

    second = threading.Thread(target=take_turn)
    with turn("test"):
        second.start()
        wait_for(is_anyone_waiting)
        take_turn()
    second.join()
    assert steps == ["left", "ran"]
