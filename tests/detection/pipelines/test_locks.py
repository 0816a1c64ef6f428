import threading

from django.db import connection

from detection.pipelines.db import locks
from tests.service.rig import wait_for


def test_behind_a_running_task_one_waits_and_the_rest_leave(db):
    steps = []

    def run_task():
        with locks.held_unless_awaited("test") as is_needed:
            steps.append("ran" if is_needed else "left")

    def is_anyone_waiting():
        with connection.cursor() as cursor:
            cursor.execute("SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
            return cursor.rowcount

    second = threading.Thread(target=run_task)
    with locks.held_unless_awaited("test"):
        second.start()
        wait_for(is_anyone_waiting)
        run_task()
    second.join()
    assert steps == ["left", "ran"]


def test_a_lock_that_another_holds_cannot_be_claimed_but_any_other_can(db):
    with locks.held("one"):
        assert not locks.claim("one")
        assert locks.claim("two")
